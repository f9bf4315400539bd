package org.h5collective.internal.format.catalog;

import java.util.ArrayList;
import java.util.List;
import org.h5collective.internal.format.io.Storage;
import org.h5collective.internal.format.structure.ObjectHeader;
import org.h5collective.internal.format.structure.Out;
import org.jspecify.annotations.Nullable;

/** A group, stored as a symbol table. */
public final class Group extends Node {
    final LocalHeap heap;
    final BTree<String, Link> links;

    Group(Catalog catalog) {
        super(catalog);
        this.heap = new LocalHeap(catalog.space());
        this.links = new BTree<>(new LinkFormat(heap), catalog.space());
    }

    public @Nullable Link link(String name) {
        return links.get(name);
    }

    /** The links in order of name. */
    public List<Link> links() {
        List<Link> all = new ArrayList<>();
        links.forEach(all::add);
        return all;
    }

    @Override
    public String kind() {
        return "group";
    }

    void add(Link link) {
        link.nameOffset = 0;
        links.put(link);
        touch();
        if (link.node != null) {
            link.node.parents.add(new Parent(this, link.name));
            link.node.touch();
        }
    }

    void remove(Link link) {
        links.remove(link.name);
        touch();
        if (link.node != null) {
            link.node.parents.remove(new Parent(this, link.name));
            link.node.touch();
        }
    }

    @Override
    void describe(ObjectHeader.Builder header) {
        header.add(ObjectHeader.SYMBOL_TABLE, new Out().u64(links.address()).u64(heap.address()));
    }

    @Override
    void place(Commit commit) {
        List<Link> added = new ArrayList<>();
        for (Page<Link> page : links.changed()) {
            added.addAll(page.entries);
        }
        added.removeIf(link -> link.nameOffset != 0);
        if (!heap.append(added, commit)) {
            links.touchAll();
            heap.rewrite(links(), commit);
        }
        links.place(commit);
    }

    @Override
    boolean audit(Storage storage, Audit audit) {
        boolean ours = links.audit(storage, audit);
        heap.audit(audit, ours);
        return ours;
    }

    @Override
    void destroy() {
        super.destroy();
        links.touchAll();
        heap.free();
        for (Link link : links()) {
            Node child = link.node;
            if (child != null) {
                child.parents.remove(new Parent(this, link.name));
                child.collect();
            }
        }
    }
}
