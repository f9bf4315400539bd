package org.h5collective.internal.format.catalog;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.h5collective.internal.format.io.Storage;
import org.h5collective.internal.format.structure.In;
import org.h5collective.internal.format.structure.Out;
import org.jspecify.annotations.Nullable;

/**
 * A version 1 B-tree, for chunks and for the links of a group. A page that changes gives up its address, and so do
 * the pages above it; a commit writes just those.
 */
final class BTree<K, E> {
    private final PageFormat<K, E> format;
    private final Allocator space;
    private Page<E> root = new Page<>(0);

    /** Whether any page has ever had an address. */
    private boolean stored;

    BTree(PageFormat<K, E> format, Allocator space) {
        this.format = format;
        this.space = space;
    }

    long address() {
        return root.address;
    }

    boolean isEmpty() {
        return root.count() == 0;
    }

    @Nullable
    E get(K key) {
        if (isEmpty()) {
            return null;
        }
        Page<E> leaf = leafFor(key);
        int place = find(leaf, key);
        return place < 0 ? null : leaf.entries.get(place);
    }

    void forEach(Consumer<E> action) {
        root.walk(page -> page.entries.forEach(action));
    }

    /** Adds an entry, and returns the one that it replaces. */
    @Nullable
    E put(E entry) {
        if (isEmpty() && format.leafLevel < 0) {
            root.adopt(0, new Page<>(-1));
        }
        Page<E> leaf = leafFor(format.key(entry));
        int place = find(leaf, format.key(entry));
        touch(leaf);
        if (place >= 0) {
            return leaf.entries.set(place, entry);
        }
        touchNeighbours(leaf, ~place == 0, ~place == leaf.count());
        leaf.entries.add(~place, entry);
        split(leaf, ~place);
        return null;
    }

    void remove(K key) {
        Page<E> page = leafFor(key);
        int place = find(page, key);
        touch(page);
        touchNeighbours(page, place == 0, place == page.count() - 1);
        page.entries.remove(place);
        for (Page<E> parent = page.parent; page.count() == 0 && parent != null; parent = page.parent) {
            page.leaveChain();
            parent.children.remove(page);
            page = parent;
        }
        if (isEmpty()) {
            root = new Page<>(0);
        }
    }

    /** Notes that an entry will be encoded differently. */
    void touch(K key) {
        if (stored) {
            touch(leafFor(key));
        }
    }

    /** Gives up the space of all pages. */
    void touchAll() {
        if (stored) {
            root.walk(this::touch);
        }
    }

    /** The pages that have changed. */
    List<Page<E>> changed() {
        List<Page<E>> pages = new ArrayList<>();
        if (root.address == Out.UNDEFINED) {
            pages.add(root);
        }
        for (int i = 0; i < pages.size(); i++) {
            for (Page<E> child : pages.get(i).children) {
                if (child.address == Out.UNDEFINED) {
                    pages.add(child);
                }
            }
        }
        return pages;
    }

    /** Gives the changed pages their space. They are encoded once all that they point to has an address. */
    void place(Commit commit) {
        List<Page<E>> pages = changed();
        Set<Page<E>> moved = new HashSet<>(stored ? pages : List.of());
        for (Page<E> page : pages) {
            int size = format.size(page.level);
            page.address = space.allocate(size);
            commit.later(page.address, () -> format.encode(page).padTo(size).toBytes());
            if (stored && page.level >= 0 && page.right != null && !moved.contains(page.right)) {
                commit.patch(page.right.address + PageFormat.LEFT, page.address);
            }
            if (stored && page.level >= 0 && page.left != null && !moved.contains(page.left)) {
                commit.patch(page.left.address + PageFormat.RIGHT, page.address);
            }
        }
        stored = true;
    }

    /** Takes the stored tree at an address as this one. */
    void load(Storage storage, long address) {
        stored = true;
        root = load(storage, address, false, new HashMap<>(), new HashSet<>());
        if (isEmpty() && root.level != 0) {
            throw In.damaged("the B-tree at byte " + address + " is empty");
        }
    }

    private Page<E> load(
            Storage storage, long address, boolean symbols, Map<Integer, Page<E>> lastOfLevel, Set<Long> seen) {
        LongStream.Builder children = LongStream.builder();
        Page<E> page = format.read(storage, address, symbols, children);
        boolean sound = seen.add(address) && symbols == page.level < 0;
        Page<E> before = lastOfLevel.put(page.level, page);
        if (before != null) {
            page.follow(before);
        }
        E previous = before == null || page.entries.isEmpty() ? null : before.last();
        for (E entry : page.entries) {
            sound &= previous == null || format.compare(format.key(previous), format.key(entry)) < 0;
            previous = entry;
        }
        for (long next : children.build().toArray()) {
            sound = sound && (page.level == 0 || In.read(storage, next + 5, 1).u8() == page.level - 1);
            if (sound) {
                Page<E> child = load(storage, next, page.level == 0, lastOfLevel, seen);
                sound = child.count() > 0;
                page.adopt(page.count(), child);
            }
        }
        if (!sound) {
            throw In.damaged("the B-tree node at byte " + address + " is out of order");
        }
        return page;
    }

    /**
     * Reports the space of a loaded tree, and mends sibling pointers that a crash left behind.
     *
     * @return whether the pages are just as they would be written here, so that some of them may be kept
     */
    boolean audit(Storage storage, Audit audit) {
        List<Page<E>> pages = new ArrayList<>();
        root.walk(pages::add);
        boolean ours = true;
        for (Page<E> page : pages) {
            if (page.address == Out.UNDEFINED) {
                continue;
            }
            audit.used(page.address, format.size(page.level));
            byte[] wanted = format.encode(page).toBytes();
            byte[] found = In.read(storage, page.address, wanted.length).bytes(wanted.length);
            int body = page.level < 0 ? 0 : PageFormat.RIGHT + 8;
            ours &= Arrays.equals(wanted, body, wanted.length, found, body, found.length);
            if (body > 0 && !Arrays.equals(wanted, 0, body, found, 0, body)) {
                audit.repair(page.address + PageFormat.LEFT, Arrays.copyOfRange(wanted, PageFormat.LEFT, body));
            }
        }
        return ours;
    }

    private Page<E> leafFor(K key) {
        Page<E> page = root;
        while (!page.children.isEmpty()) {
            int low = 0;
            for (int high = page.count() - 1; low < high; ) {
                int middle = (low + high + 1) >>> 1;
                if (format.compare(format.key(page.children.get(middle).first()), key) <= 0) {
                    low = middle;
                } else {
                    high = middle - 1;
                }
            }
            page = page.children.get(low);
        }
        return page;
    }

    /** The place of a key, or the complement of the place where it belongs. */
    private int find(Page<E> leaf, K key) {
        int low = 0;
        for (int high = leaf.count() - 1; low <= high; ) {
            int middle = (low + high) >>> 1;
            int order = format.compare(format.key(leaf.entries.get(middle)), key);
            if (order == 0) {
                return middle;
            }
            if (order < 0) {
                low = middle + 1;
            } else {
                high = middle - 1;
            }
        }
        return ~low;
    }

    private void split(Page<E> page, int added) {
        int count = page.count();
        if (count <= format.capacity(page.level)) {
            return;
        }
        // Entries that come in order leave full pages behind.
        int kept = added == count - 1 && page.right == null ? added : count / 2;
        Page<E> half = new Page<>(page.level);
        List<E> entries = page.entries.subList(Math.min(kept, page.entries.size()), page.entries.size());
        List<Page<E>> children = page.children.subList(Math.min(kept, page.children.size()), page.children.size());
        half.entries.addAll(entries);
        children.forEach(child -> half.adopt(half.count(), child));
        entries.clear();
        children.clear();
        half.follow(page);
        if (page.parent == null) {
            root = new Page<>(page.level + 1);
            root.adopt(0, page);
        }
        Page<E> parent = requireNonNull(page.parent);
        int place = parent.children.indexOf(page) + 1;
        parent.adopt(place, half);
        split(parent, place);
    }

    /** The neighbours hold the keys of a leaf's ends. */
    private void touchNeighbours(Page<E> leaf, boolean left, boolean right) {
        if (left && leaf.left != null) {
            touch(leaf.left);
        }
        if (right && leaf.right != null) {
            touch(leaf.right);
        }
    }

    private void touch(Page<E> changed) {
        for (Page<E> page = changed; page != null; page = page.parent) {
            if (page.address != Out.UNDEFINED) {
                space.free(page.address, format.size(page.level));
            }
            page.address = Out.UNDEFINED;
        }
    }
}
