package org.h5collective.internal.memory;

import java.util.ArrayList;
import java.util.List;
import org.h5collective.model.Datatype;

/**
 * A place in an element that points into a heap.
 *
 * <pre>length in units (4) | address of the collection (8) | object number (4)</pre>
 *
 * @param unit the bytes of one unit of the length
 */
public record Slot(int offset, int unit) {
    public static final int SIZE = 16;
    public static final int ADDRESS = 4;
    public static final int OBJECT = 12;

    /** Takes a slot by its byte position. */
    public interface Visitor {
        void visit(long at, int unit);
    }

    static List<Slot> in(Datatype type) {
        if (!type.variable()) {
            return List.of();
        }
        List<Slot> slots = new ArrayList<>();
        collect(type, 0, slots);
        return slots;
    }

    private static void collect(Datatype type, int offset, List<Slot> slots) {
        if (type instanceof Datatype.VarText) {
            slots.add(new Slot(offset, 1));
        } else if (type instanceof Datatype.Sequence sequence) {
            slots.add(new Slot(offset, sequence.base().size()));
        } else if (type instanceof Datatype.Compound compound) {
            compound.fields().forEach(field -> collect(field.type(), offset + field.offset(), slots));
        } else if (type instanceof Datatype.Array array && array.variable()) {
            for (int at = 0; at < array.size(); at += array.base().size()) {
                collect(array.base(), offset + at, slots);
            }
        }
    }
}
