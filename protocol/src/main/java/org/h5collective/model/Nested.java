package org.h5collective.model;

import java.nio.ByteOrder;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * What looks into the types inside a {@link Datatype}. Default methods in that interface would make its constants and its records wait for
 * each other's initialization, which can deadlock two threads.
 */
public sealed interface Nested permits Datatype {
    /** This type with each type inside it, and then itself, passed through {@code change}. Sizes must stay. */
    default Datatype map(UnaryOperator<Datatype> change) {
        Datatype mapped = (Datatype) this;
        if (this instanceof Datatype.Array array) {
            mapped = new Datatype.Array(array.base().map(change), array.shape());
        } else if (this instanceof Datatype.Enumeration named) {
            mapped = new Datatype.Enumeration((Datatype.Int) change.apply(named.base()), named.members());
        } else if (this instanceof Datatype.Compound compound) {
            mapped = new Datatype.Compound(
                    compound.size(),
                    compound.fields().stream()
                            .map(f -> new Datatype.Field(
                                    f.name(), f.offset(), f.type().map(change)))
                            .toList());
        }
        return change.apply(mapped);
    }

    /** This type with all its numbers in the given byte order. */
    default Datatype inOrder(ByteOrder order) {
        boolean big = order.equals(ByteOrder.BIG_ENDIAN);
        return map(type -> type instanceof Datatype.Int whole
                ? new Datatype.Int(whole.size(), whole.signed(), big && whole.size() > 1)
                : type instanceof Datatype.Real real ? new Datatype.Real(real.size(), big) : type);
    }

    /** Whether this type, or any inside it, passes the test. */
    default boolean contains(Predicate<Datatype> test) {
        return test.test((Datatype) this)
                || (this instanceof Datatype.Array array && array.base().contains(test))
                || (this instanceof Datatype.Sequence sequence
                        && sequence.base().contains(test))
                || (this instanceof Datatype.Compound compound
                        && compound.fields().stream().anyMatch(f -> f.type().contains(test)));
    }

    /** Whether an element points into the global heap. */
    default boolean variable() {
        return !(this instanceof Datatype.Int || this instanceof Datatype.Real)
                && contains(type -> type instanceof Datatype.VarText || type instanceof Datatype.Sequence);
    }
}
