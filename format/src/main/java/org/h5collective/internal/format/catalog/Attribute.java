package org.h5collective.internal.format.catalog;

import java.util.function.LongConsumer;
import org.h5collective.data.Value;
import org.h5collective.internal.format.structure.AttributeMessage;
import org.h5collective.internal.format.structure.Out;
import org.h5collective.internal.memory.Flat;
import org.h5collective.internal.memory.Slot;

/** An attribute's value and, once it is stored, the bytes that stand in the header. */
final class Attribute {
    final Value value;
    /** The elements as stored. Those of variable length point into the global heap. */
    final Flat stored;

    boolean placed;

    Attribute(Value value) {
        this.value = value;
        this.stored = value.flat();
        this.placed = !value.type().variable();
    }

    Attribute(Value value, Flat stored) {
        this.value = value;
        this.stored = stored;
        this.placed = true;
    }

    Out encode(String name) {
        return AttributeMessage.of(name, value, stored.memory().bytes(0, value.bytes().length))
                .encode();
    }

    /** Visits the address of the collection behind each stored element. */
    void forEachCollection(LongConsumer action) {
        if (placed) {
            stored.forEachSlot(0, stored.count(), (at, unit) -> {
                long address = stored.memory().getLong(at + Slot.ADDRESS);
                if (address != 0) {
                    action.accept(address);
                }
            });
        }
    }
}
