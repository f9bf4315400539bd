package org.h5collective.internal.format.catalog;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.h5collective.internal.format.io.Storage;
import org.h5collective.internal.format.structure.In;
import org.h5collective.internal.format.structure.Superblock;
import org.h5collective.model.Dims;
import org.h5collective.model.H5Exception;
import org.h5collective.model.Names;
import org.jspecify.annotations.Nullable;

/** All metadata of one file. */
public final class Catalog {

    private static final int MAX_SOFT_LINKS = 16;

    final List<Node> changed = new ArrayList<>();
    final HeapCollections collections;

    /** The index of all contiguous datasets, which stays empty. */
    final BTree<Dims, Chunk> noChunks;

    private final Allocator space;
    private final long base;
    private final Group root;

    Catalog(long base, long end) {
        this.base = base;
        this.space = new Allocator(end);
        this.collections = new HeapCollections(space);
        this.noChunks = new BTree<>(new ChunkFormat(0, 0), space);
        this.root = new Group(this);
    }

    /** The catalog of a new file. */
    public static Catalog empty() {
        Catalog catalog = new Catalog(0, Superblock.SIZE);
        catalog.root.touch();
        return catalog;
    }

    /** The catalog of a file that will not be changed. */
    public static Catalog read(Storage storage) throws IOException {
        return new Loader(storage).load();
    }

    /** The catalog of a file that goes on from its last commit. A file that cannot is refused untouched. */
    public static Catalog update(Storage storage) throws IOException {
        Loader loader = new Loader(storage);
        Catalog catalog = loader.load();
        new Audit(storage, catalog).run(loader);
        return catalog;
    }

    public Group root() {
        return root;
    }

    public Allocator space() {
        return space;
    }

    /** The size of the user block, after which all addresses count. */
    public long base() {
        return base;
    }

    /** Makes all changes, and all data written so far, durable in one step. */
    public void commit(Storage storage) throws IOException {
        new Commit(this).run(storage);
    }

    /** The object at a path, through soft links, or null. */
    public @Nullable Node find(String path) {
        return find(root, path, new int[1]);
    }

    /** The object that a link of a group leads to, or null. */
    public @Nullable Node follow(Group group, Link link) {
        return follow(group, link, new int[1]);
    }

    private @Nullable Node find(Group start, String path, int[] hops) {
        Node node = path.startsWith("/") ? root : start;
        for (String name : Names.parts(path)) {
            Link link = node instanceof Group group ? group.link(name) : null;
            if (link == null) {
                return null;
            }
            node = follow((Group) requireNonNull(node), link, hops);
        }
        return node;
    }

    private @Nullable Node follow(Group group, Link link, int[] hops) {
        if (link.node instanceof Unreadable unreadable) {
            throw new H5Exception(unreadable.reason());
        }
        if (link.node != null) {
            return link.node;
        }
        if (link.target == null) {
            throw In.unsupported("the external link " + Names.child(group.path(), link.name));
        }
        if (++hops[0] > MAX_SOFT_LINKS) {
            throw new H5Exception("the path leads through over " + MAX_SOFT_LINKS + " soft links");
        }
        return find(group, link.target, hops);
    }
}
