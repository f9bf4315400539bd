package org.h5collective.internal.format.catalog;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.h5collective.data.Value;
import org.h5collective.internal.format.structure.In;
import org.h5collective.internal.format.structure.Out;
import org.h5collective.internal.memory.Flat;
import org.h5collective.internal.memory.Slot;
import org.h5collective.internal.memory.Texts;
import org.h5collective.model.Datatype;
import org.h5collective.model.Dims;
import org.h5collective.model.Names;

/** Dimension scales. A dataset lists the scales of each axis, and a scale lists its uses, both by header address. */
public final class Scales {
    static final String DIMENSION_LIST = "DIMENSION_LIST";
    static final String REFERENCE_LIST = "REFERENCE_LIST";
    /** What fits the one attribute that lists them. */
    static final int MAX_USES = 4000;

    private static final Datatype ADDRESS = new Datatype.Reference(8);
    private static final Datatype USE = new Datatype.Compound(
            16, List.of(new Datatype.Field("dataset", 0, ADDRESS), new Datatype.Field("dimension", 8, Datatype.INT32)));
    private static final String PLACEHOLDER = "This is a netCDF dimension but not a netCDF variable.";

    private Scales() {}

    /** Makes a dataset a scale. A placeholder only names a dimension, and netCDF does not show it as a variable. */
    public static void mark(Edit edit, Dataset scale, String name, boolean placeholder) {
        edit.setAttribute(scale, "CLASS", terminated("DIMENSION_SCALE"));
        edit.setAttribute(
                scale,
                "NAME",
                terminated(
                        placeholder
                                ? String.format(
                                        Locale.ROOT,
                                        "%s%10d",
                                        PLACEHOLDER,
                                        scale.schema().shape().get(0))
                                : name));
    }

    public static boolean isScale(Node node) {
        return text(node, "CLASS").equals("DIMENSION_SCALE");
    }

    public static boolean isPlaceholder(Node node) {
        return isScale(node) && text(node, "NAME").startsWith(PLACEHOLDER);
    }

    /** The name of each axis, or no names if none has one. */
    public static List<String> names(Dataset dataset) {
        String[] names = new String[dataset.schema().shape().axes()];
        Arrays.fill(names, "");
        if (names.length > 0 && isScale(dataset)) {
            names[0] = Names.last(dataset.path());
        }
        dataset.scales()
                .forEach(attachment ->
                        names[attachment.axis()] = Names.last(attachment.scale().path()));
        return Arrays.stream(names).allMatch(String::isEmpty) ? List.of() : List.of(names);
    }

    static void attach(Dataset.Attachment attachment) {
        attachment.dataset().attachments.add(attachment);
        attachment.scale().attachments.add(attachment);
        attachment.dataset().touch();
        attachment.scale().touch();
    }

    static void detach(Dataset.Attachment attachment) {
        attachment.dataset().touch();
        attachment.dataset().attachments.remove(attachment);
        attachment.scale().attachments.remove(attachment);
    }

    static Map<String, Attribute> encode(Dataset dataset) {
        Map<String, Attribute> attributes = new LinkedHashMap<>();
        List<Dataset.Attachment> scales = dataset.scales();
        List<Dataset.Attachment> uses = dataset.uses();
        if (!scales.isEmpty()) {
            int axes = dataset.schema().shape().axes();
            Flat lists = Flat.allocate(new Datatype.Sequence(ADDRESS), axes);
            for (int axis = 0; axis < axes; axis++) {
                Out addresses = new Out();
                for (Dataset.Attachment attachment : scales) {
                    if (attachment.axis() == axis) {
                        addresses.u64(attachment.scale().address);
                    }
                }
                if (addresses.size() > 0) {
                    lists.heap().put(addresses.toBytes(), lists.memory(), (long) axis * Slot.SIZE, 8);
                }
            }
            attributes.put(
                    DIMENSION_LIST,
                    new Attribute(new Value(
                            lists.type(),
                            Dims.of(axes),
                            lists.memory().bytes(0, axes * Slot.SIZE),
                            lists.heap().values())));
        }
        if (!uses.isEmpty()) {
            Out list = new Out();
            uses.forEach(use -> list.u64(use.dataset().address).u64(use.axis()));
            attributes.put(
                    REFERENCE_LIST, new Attribute(new Value(USE, Dims.of(uses.size()), list.toBytes(), List.of())));
        }
        return attributes;
    }

    /** Links a loaded dataset to its scales. */
    static void load(Dataset dataset, Map<Long, Node> byAddress) {
        Attribute stored = dataset.references.get(DIMENSION_LIST);
        if (stored == null) {
            return;
        }
        Flat lists = stored.value.flat();
        for (int axis = 0;
                axis < Math.min(lists.count(), dataset.schema().shape().axes());
                axis++) {
            In addresses = new In(ByteBuffer.wrap(lists.heap().get(lists.memory(), (long) axis * Slot.SIZE, 8)), 0);
            while (addresses.remaining() > 0) {
                if (byAddress.get(addresses.u64()) instanceof Dataset scale && scale != dataset) {
                    Dataset.Attachment attachment = new Dataset.Attachment(dataset, axis, scale);
                    dataset.attachments.add(attachment);
                    scale.attachments.add(attachment);
                }
            }
        }
    }

    /** Whether an attribute is one of the two that store attachments. */
    static boolean stores(String name, Datatype type) {
        return name.equals(DIMENSION_LIST)
                ? type.equals(new Datatype.Sequence(ADDRESS))
                : name.equals(REFERENCE_LIST) && type.contains(ADDRESS::equals);
    }

    private static String text(Node node, String name) {
        Value value = node.attribute(name);
        return value != null
                        && Texts.holds(value.type())
                        && value.bytes().length == value.type().size()
                ? value.asString()
                : "";
    }

    private static Value terminated(String text) {
        byte[] bytes = new Out().name(text).toBytes();
        return new Value(
                new Datatype.Text(bytes.length, Datatype.Padding.NULL_TERMINATED, false),
                Dims.SCALAR,
                bytes,
                List.of());
    }
}
