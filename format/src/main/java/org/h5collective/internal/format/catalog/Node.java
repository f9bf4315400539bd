package org.h5collective.internal.format.catalog;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.h5collective.data.Value;
import org.h5collective.internal.format.io.Storage;
import org.h5collective.internal.format.structure.AttributeMessage;
import org.h5collective.internal.format.structure.Extent;
import org.h5collective.internal.format.structure.ObjectHeader;
import org.h5collective.internal.format.structure.Out;
import org.h5collective.model.Names;
import org.jspecify.annotations.Nullable;

/** An object of a file. One that changes is written anew by the next commit, and so are the groups that hold it. */
public abstract sealed class Node permits Group, Dataset, NamedType, Unreadable {
    record Parent(Group group, String name) {}

    final Catalog catalog;
    final List<Parent> parents = new ArrayList<>(1);
    final Map<String, Attribute> attributes = new LinkedHashMap<>();
    final Map<String, String> unreadable = new LinkedHashMap<>();
    List<Extent> header = List.of();
    long address = Out.UNDEFINED;
    boolean changed;
    private boolean destroyed;

    Node(Catalog catalog) {
        this.catalog = catalog;
    }

    public Map<String, Value> attributes() {
        Map<String, Value> values = new LinkedHashMap<>();
        attributes.forEach((name, attribute) -> values.put(name, attribute.value));
        return values;
    }

    /** The attributes that cannot be read, each with the reason. */
    public Map<String, String> unreadableAttributes() {
        return Collections.unmodifiableMap(unreadable);
    }

    public @Nullable Value attribute(String name) {
        Attribute attribute = attributes.get(name);
        return attribute == null ? null : attribute.value;
    }

    /** The path by the object's first name that still leads to it. */
    public String path() {
        return Objects.requireNonNullElse(route(new HashSet<>()), "a deleted object");
    }

    public boolean linked() {
        return !parents.isEmpty() || this == catalog.root();
    }

    /** Destroys an object that the root no longer leads to, even if it is part of a cycle of links. */
    final void collect() {
        if (destroyed) {
            return;
        }
        if (route(new HashSet<>()) != null) {
            touch();
            return;
        }
        destroyed = true;
        parents.clear();
        destroy();
    }

    private @Nullable String route(Set<Node> tried) {
        if (this == catalog.root()) {
            return "/";
        }
        for (Parent parent : tried.add(this) ? parents : List.<Parent>of()) {
            String above = ((Node) parent.group).route(tried);
            if (above != null) {
                return Names.child(above, parent.name);
            }
        }
        return null;
    }

    /** What the object is, for messages. */
    public abstract String kind();

    /** Adds the messages of this kind of object. */
    abstract void describe(ObjectHeader.Builder header);

    /** Gives space to the structures that the header points to. */
    void place(Commit commit) {}

    /** Reports the space of those structures, and returns whether they can stay as they are. */
    boolean audit(Storage storage, Audit audit) {
        return true;
    }

    /** The attributes to store. */
    Map<String, Attribute> allAttributes() {
        return attributes;
    }

    /** Objects whose headers hold the address of this one. */
    List<? extends Node> referrers() {
        return List.of();
    }

    /** Frees all space of an object that has lost its last name. */
    void destroy() {
        freeHeader();
        attributes.values().forEach(catalog.collections::release);
    }

    final void touch() {
        if (changed) {
            return;
        }
        int first = catalog.changed.size();
        mark();
        for (int next = first; next < catalog.changed.size(); next++) {
            Node node = catalog.changed.get(next);
            node.referrers().forEach(Node::mark);
            for (Parent parent : node.parents) {
                parent.group.links.touch(parent.name);
                ((Node) parent.group).mark();
            }
        }
    }

    private void mark() {
        if (!changed) {
            changed = true;
            catalog.changed.add(this);
        }
    }

    final void freeHeader() {
        for (Extent extent : header) {
            catalog.space().free(extent.address(), extent.size());
        }
        header = List.of();
    }

    final byte[] encode(Map<String, Attribute> all) {
        ObjectHeader.Builder builder = new ObjectHeader.Builder();
        describe(builder);
        int names = parents.size() + (this == catalog.root() ? 1 : 0);
        if (names > 1) {
            builder.add(ObjectHeader.REFERENCE_COUNT, new Out().u8(0).u32(names));
        }
        if (!all.isEmpty()) {
            builder.add(ObjectHeader.ATTRIBUTE_INFO, AttributeMessage.compactInfo());
        }
        all.forEach((name, attribute) -> builder.add(ObjectHeader.ATTRIBUTE, attribute.encode(name)));
        return builder.build();
    }
}
