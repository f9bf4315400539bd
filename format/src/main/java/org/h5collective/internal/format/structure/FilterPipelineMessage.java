package org.h5collective.internal.format.structure;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.h5collective.data.Schema;
import org.h5collective.model.Filter;

/**
 * A dataset's filters.
 *
 * <pre>2 | count | for each: id (2), name length (2, from id 256), flags (2), parameter count (2), name, parameters</pre>
 */
public final class FilterPipelineMessage {
    public static final int MAX_FILTERS = 32;

    private static final int FIRST_PLUGIN = 256;

    private FilterPipelineMessage() {}

    public static Out encode(Schema schema) {
        Out out = new Out().u8(2).u8(schema.filters().size());
        for (Filter filter : schema.filters()) {
            List<Integer> parameters =
                    filter.equals(Filter.SHUFFLE) ? List.of(schema.type().size()) : filter.parameters();
            byte[] name = filter.id() < FIRST_PLUGIN
                    ? new byte[0]
                    : new Out()
                            .name(new Filter(filter.id(), List.of()).toString())
                            .toBytes();
            out.u16(filter.id());
            if (name.length > 0) {
                out.u16(name.length);
            }
            out.u16(filter.id() == Filter.FLETCHER32_ID ? 0 : 1)
                    .u16(parameters.size())
                    .bytes(name);
            parameters.forEach(out::u32);
        }
        return out;
    }

    public static List<Filter> decode(In in, int elementSize) {
        int version = in.u8();
        int count = in.u8();
        if (count > MAX_FILTERS) {
            throw In.damaged("a pipeline of " + count + " filters");
        }
        in.skip(version == 1 ? 6 : 0);
        List<Filter> filters = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int id = in.u16();
            int nameLength = version == 1 || id >= FIRST_PLUGIN ? in.u16() : 0;
            int values = in.skip(2).u16();
            In list = in.skip(nameLength).take(4L * (version == 1 ? values + values % 2 : values));
            List<Integer> parameters = IntStream.range(0, values)
                    .mapToObj(unused -> (int) list.u32())
                    .toList();
            boolean usual = (id == Filter.SHUFFLE_ID && parameters.equals(List.of(elementSize))) || id == Filter.LZ4_ID;
            filters.add(new Filter(id, usual ? List.of() : parameters));
        }
        return List.copyOf(filters);
    }
}
