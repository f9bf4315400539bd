package org.h5collective.internal.format.catalog;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.h5collective.data.Data;
import org.h5collective.data.Schema;
import org.h5collective.data.Value;
import org.h5collective.internal.format.filter.Pipeline;
import org.h5collective.internal.format.io.Shifted;
import org.h5collective.internal.format.io.Storage;
import org.h5collective.internal.format.structure.AttributeMessage;
import org.h5collective.internal.format.structure.BTreeV2;
import org.h5collective.internal.format.structure.DataspaceMessage;
import org.h5collective.internal.format.structure.DatatypeMessage;
import org.h5collective.internal.format.structure.FillValueMessage;
import org.h5collective.internal.format.structure.FilterPipelineMessage;
import org.h5collective.internal.format.structure.FractalHeap;
import org.h5collective.internal.format.structure.GlobalHeap;
import org.h5collective.internal.format.structure.In;
import org.h5collective.internal.format.structure.LayoutMessage;
import org.h5collective.internal.format.structure.LinkMessage;
import org.h5collective.internal.format.structure.ObjectHeader;
import org.h5collective.internal.format.structure.Out;
import org.h5collective.internal.format.structure.Superblock;
import org.h5collective.internal.memory.Flat;
import org.h5collective.internal.memory.Heap;
import org.h5collective.internal.memory.Memory;
import org.h5collective.model.Datatype;
import org.h5collective.model.Dims;
import org.h5collective.model.Filter;
import org.h5collective.model.H5Exception;
import org.h5collective.model.Names;
import org.jspecify.annotations.Nullable;

/** Reads all metadata of a file, whoever wrote it, and notes what an update would have to convert or would lose. */
final class Loader {
    private static final int GROUP_INFO = 10;
    private static final Set<Integer> KEPT = Set.of(
            ObjectHeader.NIL,
            ObjectHeader.DATASPACE,
            ObjectHeader.LINK_INFO,
            ObjectHeader.DATATYPE,
            ObjectHeader.OLD_FILL_VALUE,
            ObjectHeader.FILL_VALUE,
            ObjectHeader.LINK,
            ObjectHeader.LAYOUT,
            GROUP_INFO,
            ObjectHeader.FILTER_PIPELINE,
            ObjectHeader.ATTRIBUTE,
            ObjectHeader.OLD_MODIFICATION_TIME,
            ObjectHeader.CONTINUATION,
            ObjectHeader.SYMBOL_TABLE,
            ObjectHeader.MODIFICATION_TIME,
            ObjectHeader.ATTRIBUTE_INFO,
            ObjectHeader.REFERENCE_COUNT);

    final Superblock superblock;
    final Map<Long, Node> nodes = new LinkedHashMap<>();
    /** Objects with structures of the newer format, whose space is not known here. */
    final Set<Node> converted = new LinkedHashSet<>();

    final GlobalHeap heap;
    /** The first thing found that an update would lose. */
    @Nullable
    String obstacle;

    private final Storage storage;
    private final Catalog catalog;

    Loader(Storage file) throws IOException {
        this.superblock = Superblock.read(file);
        this.storage = Shifted.by(file, superblock.base());
        this.catalog = new Catalog(superblock.base(), superblock.end());
        this.heap = new GlobalHeap(storage);
        this.obstacle = superblock.oddity();
    }

    Catalog load() {
        Group root = catalog.root();
        ObjectHeader header = ObjectHeader.read(storage, superblock.root());
        links(root, header, "/");
        common(root, superblock.root(), header, "/");
        nodes.put(superblock.root(), root);
        children(root, "/", 0);
        for (Node node : nodes.values()) {
            if (node instanceof Dataset dataset) {
                Scales.load(dataset, nodes);
            }
        }
        return catalog;
    }

    private void children(Group group, String path, int depth) {
        for (Link link : group.links()) {
            String place = Names.child(path, link.name);
            if (link.address == Out.UNDEFINED) {
                if (link.target == null) {
                    blocks("the external link " + place);
                }
                continue;
            }
            Node known = nodes.get(link.address);
            Node node = known != null ? known : object(link.address, place, depth);
            nodes.put(link.address, node);
            link.node = node;
            node.parents.add(new Node.Parent(group, link.name));
            if (known == null && node instanceof Group inner) {
                children(inner, place, depth + 1);
            }
        }
    }

    private Node object(long address, String path, int depth) {
        try {
            if (depth >= Names.MAX_DEPTH) {
                throw In.unsupported("groups nested over " + Names.MAX_DEPTH + " deep");
            }
            ObjectHeader header = ObjectHeader.read(storage, address);
            Node node;
            if (header.find(ObjectHeader.LAYOUT) != null) {
                node = dataset(header, path);
            } else if (header.find(ObjectHeader.DATATYPE) != null) {
                node = new NamedType(
                        catalog,
                        DatatypeMessage.decode(header.get(ObjectHeader.DATATYPE).body()));
            } else {
                node = links(new Group(catalog), header, path);
            }
            common(node, address, header, path);
            return node;
        } catch (H5Exception | UncheckedIOException e) {
            blocks(path + " (" + H5Exception.describe(e) + ")");
            return new Unreadable(catalog, H5Exception.describe(e));
        }
    }

    private Group links(Group group, ObjectHeader header, String path) {
        ObjectHeader.Entry table = header.find(ObjectHeader.SYMBOL_TABLE);
        if (table != null) {
            In in = table.body();
            long tree = in.u64();
            group.heap.load(storage, in.u64(), () -> group.links.load(storage, tree));
            return group;
        }
        converted.add(group);
        Consumer<In> add = in -> {
            LinkMessage message = LinkMessage.decode(in);
            Link link = new Link(message.name(), null, message.target());
            link.address = message.address();
            group.links.put(link);
        };
        header.messages().stream()
                .filter(message -> message.type() == ObjectHeader.LINK)
                .forEach(message -> add.accept(message.body()));
        dense(
                header.get(ObjectHeader.LINK_INFO).body(),
                8,
                path,
                (entry, objects) -> add.accept(objects.get(entry.skip(4))));
        return group;
    }

    /** Visits the links or attributes that lie in a fractal heap, and returns whether there is one. */
    private boolean dense(In info, int orderWidth, String path, BiConsumer<In, FractalHeap> visitor) {
        boolean ordered = (info.skip(1).u8() & 1) != 0;
        if (ordered) {
            blocks("the creation order that " + path + " tracks");
        }
        long address = info.skip(ordered ? orderWidth : 0).u64();
        if (address != Out.UNDEFINED) {
            FractalHeap objects = new FractalHeap(storage, address);
            BTreeV2.forEach(storage, info.u64(), entry -> visitor.accept(entry, objects));
        }
        return address != Out.UNDEFINED;
    }

    private Dataset dataset(ObjectHeader header, String path) {
        if (header.find(ObjectHeader.EXTERNAL_FILES) != null) {
            throw In.unsupported("a dataset stored in external files");
        }
        Datatype type =
                readable(DatatypeMessage.decode(ObjectHeader.resolve(storage, header.get(ObjectHeader.DATATYPE))));
        DataspaceMessage space =
                DataspaceMessage.decode(ObjectHeader.resolve(storage, header.get(ObjectHeader.DATASPACE)));
        if (space.absent()) {
            throw In.unsupported("a dataset with a null dataspace");
        }
        if (space.shape().elements() > Long.MAX_VALUE / type.size()) {
            throw In.unsupported("a dataset of over 2^63 bytes");
        }
        LayoutMessage layout =
                LayoutMessage.decode(header.get(ObjectHeader.LAYOUT).body());
        ObjectHeader.Entry pipeline = header.find(ObjectHeader.FILTER_PIPELINE);
        List<Filter> filters = pipeline == null || layout.chunks() == null
                ? List.of()
                : FilterPipelineMessage.decode(ObjectHeader.resolve(storage, pipeline), type.size());
        byte[] fill = FillValueMessage.decode(storage, header);
        Value value = fill.length == type.size() ? value(stored(type, fill), Dims.SCALAR) : Value.zero(type);
        if (type.variable() && value.heap().stream().allMatch(bytes -> bytes.length == 0)) {
            value = Value.zero(type);
        }
        Dataset dataset = new Dataset(
                catalog,
                new Schema(
                        type,
                        space.shape(),
                        layout.chunks() == null ? space.shape() : space.maxShape(),
                        layout.chunks(),
                        filters,
                        value));
        if (layout.chunks() == null) {
            dataset.data = dataset.schema.bytes() == 0 ? Out.UNDEFINED : layout.address();
            if (dataset.data != Out.UNDEFINED
                    && (dataset.data < 0 || dataset.schema.bytes() > superblock.end() - dataset.data)) {
                throw In.damaged("the values lie outside the file");
            }
        } else {
            new ChunkIndexes(storage, dataset, layout, superblock.end()).load();
        }
        if (layout.kind() == LayoutMessage.Kind.COMPACT) {
            blocks("the compact dataset " + path);
        }
        if (layout.kind().compareTo(LayoutMessage.Kind.BTREE_V1) > 0) {
            converted.add(dataset);
        }
        if (type.variable() && fill.length > 0) {
            blocks("the fill value of " + path);
        }
        filters.stream()
                .filter(filter -> !Pipeline.reads(filter))
                .forEach(filter -> blocks("the filter " + filter + " of " + path));
        return dataset;
    }

    private void common(Node node, long address, ObjectHeader header, String path) {
        node.address = address;
        node.header = header.extents();
        for (ObjectHeader.Entry message : header.messages()) {
            if (message.shared() || !KEPT.contains(message.type())) {
                blocks((message.shared() ? "a committed type or shared message" : "header message " + message.type())
                        + " in " + path);
            }
            if (message.type() == ObjectHeader.ATTRIBUTE) {
                attribute(node, ObjectHeader.resolve(storage, message), path);
            }
        }
        ObjectHeader.Entry info = header.find(ObjectHeader.ATTRIBUTE_INFO);
        if (info != null
                && dense(info.body(), 2, path, (entry, objects) -> {
                    In id = entry.take(8);
                    if ((entry.u8() & 2) != 0) {
                        throw In.unsupported("a message in the shared message heap");
                    }
                    attribute(node, objects.get(id), path);
                })) {
            converted.add(node);
        }
    }

    private void attribute(Node node, In in, String path) {
        String name = AttributeMessage.name(in);
        try {
            boolean plain = in.from(0).u8() == 1 || in.from(1).u8() == 0;
            AttributeMessage message = AttributeMessage.decode(storage, in);
            if (!plain || message.encode().size() > ObjectHeader.MAX_MESSAGE) {
                blocks("the large or shared attribute " + path + "@" + name);
            }
            Flat stored = stored(message.type(), message.values());
            if (node instanceof Dataset dataset && Scales.stores(name, message.type())) {
                dataset.references.put(
                        name, new Attribute(value(stored, message.space().shape()), stored));
            } else {
                Value value = message.space().absent()
                        ? new Value(message.type(), Dims.SCALAR, new byte[0], List.of())
                        : value(stored, message.space().shape());
                readable(message.type());
                node.attributes.put(name, new Attribute(value, stored));
            }
        } catch (H5Exception | UncheckedIOException e) {
            node.unreadable.put(name, H5Exception.describe(e));
            blocks(path + "@" + name + " (" + H5Exception.describe(e) + ")");
        }
    }

    private Flat stored(Datatype type, byte[] bytes) {
        return new Flat(type, Memory.ofArray(bytes), new Heap(heap));
    }

    private static Value value(Flat stored, Dims shape) {
        return Value.of(Data.streamed(stored, shape));
    }

    private static Datatype readable(Datatype type) {
        if (type.contains(part -> part instanceof Datatype.Reference)) {
            throw In.unsupported("references");
        }
        if (type.contains(
                part -> part instanceof Datatype.Sequence list && list.base().variable())) {
            throw In.unsupported("variable-length lists of variable-length values");
        }
        return type;
    }

    private void blocks(String what) {
        if (obstacle == null) {
            obstacle = what;
        }
    }
}
