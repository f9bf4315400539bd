package org.h5collective.internal.format.catalog;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.h5collective.data.Schema;
import org.h5collective.data.Value;
import org.h5collective.internal.format.structure.AttributeMessage;
import org.h5collective.internal.format.structure.DatatypeMessage;
import org.h5collective.internal.format.structure.FillValueMessage;
import org.h5collective.internal.format.structure.ObjectHeader;
import org.h5collective.internal.format.structure.Out;
import org.h5collective.internal.memory.Numbers;
import org.h5collective.model.Datatype;
import org.h5collective.model.Dims;
import org.h5collective.model.H5Exception;
import org.h5collective.model.Names;
import org.jspecify.annotations.Nullable;

/** Changes to a catalog that are kept or undone together. No space is freed before they are kept. */
public final class Edit {
    private static final int MAX_ATTRIBUTES = 60_000;

    private final Catalog catalog;
    private final Deque<Runnable> undo = new ArrayDeque<>();
    private final List<Attribute> replaced = new ArrayList<>();
    private final Set<Node> unlinked = new LinkedHashSet<>();

    /** The group that was looked up last, because siblings tend to be named in a row. */
    private @Nullable Group recent;

    private String recentPath = "";

    public Edit(Catalog catalog) {
        this.catalog = catalog;
    }

    /** Like {@link Catalog#find}, for a path in its one spelling. */
    public @Nullable Node find(String path) {
        if (path.equals("/")) {
            return catalog.root();
        }
        Group group = recentParent(path);
        if (group == null) {
            String parent = Names.parent(path);
            if (!(catalog.find(parent) instanceof Group found)) {
                return null;
            }
            group = remember(parent, found);
        }
        Link link = group.link(Names.last(path));
        return link == null ? null : catalog.follow(group, link);
    }

    /** The group at a path. It and the groups above it appear as needed. */
    public Group group(String path) {
        Group group = catalog.root();
        for (String name : Names.parts(path)) {
            Link link = group.link(name);
            Node node = link == null ? link(group, name, new Group(catalog)) : catalog.follow(group, link);
            if (!(node instanceof Group next)) {
                throw new H5Exception(Names.child(group.path(), name) + " is a "
                        + (node == null ? "link that leads nowhere" : node.kind()) + ", not a group");
            }
            group = next;
        }
        return remember(path, group);
    }

    public Dataset dataset(String path, Schema schema) {
        return link(path, new Dataset(catalog, checked(schema)));
    }

    public void namedType(String path, Datatype type) {
        requireFits(DatatypeMessage.encode(type), "the type");
        link(path, new NamedType(catalog, type));
    }

    /** Gives an object a name, or another one. */
    public <N extends Node> N link(String path, N node) {
        Group group = recentParent(path);
        return link(group != null ? group : group(Names.parent(path)), Names.last(path), node);
    }

    public void softLink(String path, String target) {
        add(group(Names.parent(path)), new Link(Names.last(path), null, target));
    }

    public void unlink(Group group, Link link) {
        recent = null;
        group.remove(link);
        undo.push(() -> group.add(link));
        if (link.node != null) {
            unlinked.add(link.node);
        }
    }

    /** Puts a dataset of another schema in the place of one that holds no values, with its names, attributes and scales. */
    public Dataset replace(Dataset old, Schema schema) {
        Dataset dataset = new Dataset(catalog, checked(schema));
        for (Node.Parent parent : List.copyOf(old.parents)) {
            unlink(parent.group(), requireNonNull(parent.group().link(parent.name())));
            link(parent.group(), parent.name(), dataset);
        }
        old.attributes().forEach((name, value) -> setAttribute(dataset, name, value));
        old.scales().forEach(scale -> attach(new Dataset.Attachment(dataset, scale.axis(), scale.scale())));
        old.uses().forEach(use -> attach(new Dataset.Attachment(use.dataset(), use.axis(), dataset)));
        return dataset;
    }

    /** Sets an attribute or, with no value, removes it. */
    public void setAttribute(Node node, String name, @Nullable Value value) {
        if (value != null && node.attributes.size() >= MAX_ATTRIBUTES && !node.attributes.containsKey(name)) {
            throw new H5Exception("an object has at most " + MAX_ATTRIBUTES + " attributes");
        }
        if (value != null) {
            requireStorable(name, value);
        }
        Attribute old = set(node, name, value == null ? null : new Attribute(value));
        undo.push(() -> set(node, name, old));
        if (old != null) {
            replaced.add(old);
        }
    }

    public static void requireStorable(String name, Value value) {
        if (name.equals(Scales.DIMENSION_LIST) || name.equals(Scales.REFERENCE_LIST)) {
            throw new H5Exception(
                    "the attribute " + name + " belongs to dimension scales; name the dimensions instead");
        }
        requireFits(AttributeMessage.of(name, value, value.bytes()).encode(), "the attribute " + name);
    }

    /** Changes the shape alone. Chunks that fall outside it are the caller's to remove. */
    public void reshape(Dataset dataset, Dims shape) {
        Schema old = dataset.schema;
        dataset.schema = old.withShape(shape);
        dataset.touch();
        undo.push(() -> dataset.schema = old);
    }

    public void attach(Dataset.Attachment attachment) {
        if (attachment.dataset().attachments.contains(attachment)) {
            return;
        }
        if (attachment.scale().attachments.size() >= Scales.MAX_USES) {
            throw new H5Exception("the dimension " + attachment.scale().path() + " has " + Scales.MAX_USES
                    + " uses, the most that fit; give each group its own");
        }
        Scales.attach(attachment);
        undo.push(() -> Scales.detach(attachment));
    }

    public void keep() {
        replaced.forEach(catalog.collections::release);
        unlinked.forEach(Node::collect);
        undo.clear();
    }

    public void undo() {
        recent = null;
        while (!undo.isEmpty()) {
            undo.pop().run();
        }
    }

    private @Nullable Group recentParent(String path) {
        return Math.max(1, path.lastIndexOf('/')) == recentPath.length() && path.startsWith(recentPath) ? recent : null;
    }

    private Group remember(String path, Group group) {
        recentPath = path;
        recent = group;
        return group;
    }

    private <N extends Node> N link(Group group, String name, N node) {
        add(group, new Link(name, node, null));
        return node;
    }

    private void add(Group group, Link link) {
        if (link.name.isEmpty() || group.link(link.name) != null) {
            throw new H5Exception("the name is taken");
        }
        group.add(link);
        undo.push(() -> group.remove(link));
    }

    private static @Nullable Attribute set(Node node, String name, @Nullable Attribute attribute) {
        node.touch();
        return attribute == null ? node.attributes.remove(name) : node.attributes.put(name, attribute);
    }

    private static Schema checked(Schema schema) {
        if (Numbers.holds(schema.type()) && !(schema.type() instanceof Datatype.Enumeration)) {
            return schema;
        }
        requireFits(DatatypeMessage.encode(schema.type()), "the type");
        requireFits(FillValueMessage.encode(schema), "the fill value");
        return schema;
    }

    private static void requireFits(Out message, String what) {
        if (message.size() > ObjectHeader.MAX_MESSAGE) {
            throw new H5Exception(what + " is too large: it takes " + message.size() + " bytes of at most "
                    + ObjectHeader.MAX_MESSAGE + "; store large values as a dataset");
        }
    }
}
