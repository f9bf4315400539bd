package org.h5collective.internal.memory;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.h5collective.model.Datatype;
import org.h5collective.model.H5Exception;

/** Turns values of one type into another. Floats round; any other loss is an error that shows the value. */
public interface Conversion {
    /** Converts {@code count} values. Places and steps are in bytes, so a field of a compound can be converted. */
    void convert(Flat from, long fromAt, int fromStep, Flat to, long toAt, int toStep, long count);

    /** Fails if no value of the one type is a value of the other. */
    static Conversion between(Datatype source, Datatype target) {
        if (source.equals(target) && !source.variable()) {
            int size = source.size();
            return (from, fromAt, fromStep, to, toAt, toStep, count) ->
                    from.memory().copy(fromAt, fromStep, to.memory(), toAt, toStep, size, count);
        }
        if (source instanceof Datatype.Enumeration names && target instanceof Datatype.Enumeration others) {
            return enumerations(names, others);
        }
        if (Numbers.holds(source) && Numbers.holds(target)) {
            return Numbers.conversion(source, target);
        }
        if (Texts.holds(source) && Texts.holds(target)) {
            return each((from, fromAt, to, toAt) -> Texts.put(Texts.get(source, from, fromAt), target, to, toAt));
        }
        if (source instanceof Datatype.Compound fields && target instanceof Datatype.Compound others) {
            return compounds(fields, others);
        }
        if (source instanceof Datatype.Array array
                && target instanceof Datatype.Array other
                && array.shape().elements() == other.shape().elements()) {
            Conversion base = between(array.base(), other.base());
            return each((from, fromAt, to, toAt) -> base.convert(
                    from,
                    fromAt,
                    array.base().size(),
                    to,
                    toAt,
                    other.base().size(),
                    array.shape().elements()));
        }
        if (source instanceof Datatype.Sequence list && source.equals(target)) {
            int unit = list.base().size();
            return each((from, fromAt, to, toAt) ->
                    to.heap().put(from.heap().get(from.memory(), fromAt, unit), to.memory(), toAt, unit));
        }
        throw new H5Exception(source + " cannot be converted to " + target);
    }

    /** Converts one value. */
    interface Single {
        void convert(Flat from, long fromAt, Flat to, long toAt);
    }

    private static Conversion each(Single single) {
        return (from, fromAt, fromStep, to, toAt, toStep, count) -> {
            for (long i = 0; i < count; i++) {
                single.convert(from, fromAt + i * fromStep, to, toAt + i * toStep);
            }
        };
    }

    /** Members match by name, as in libhdf5. */
    private static Conversion enumerations(Datatype.Enumeration source, Datatype.Enumeration target) {
        Map<String, Long> byName =
                target.members().stream().collect(Collectors.toMap(Datatype.Member::name, Datatype.Member::value));
        Map<Long, Long> values = new HashMap<>();
        for (Datatype.Member member : source.members()) {
            Long value = byName.get(member.name());
            if (value != null) {
                values.put(member.value(), value);
            }
        }
        return each((from, fromAt, to, toAt) -> {
            long found = Numbers.getInteger(source.base(), from.memory(), fromAt);
            Long value = values.get(found);
            if (value == null) {
                throw new H5Exception("the value " + found + " of " + source + " is no member of " + target);
            }
            Numbers.putInteger(value, target.base(), to.memory(), toAt);
        });
    }

    /** Fields match by name. The source may have more of them, as when a read takes a few columns. */
    private static Conversion compounds(Datatype.Compound source, Datatype.Compound target) {
        List<Conversion> parts = new ArrayList<>();
        if (target.fields().stream().mapToInt(field -> field.type().size()).sum() < target.size()) {
            parts.add(each((from, fromAt, to, toAt) -> to.memory().clear(toAt, target.size())));
        }
        for (Datatype.Field wanted : target.fields()) {
            Datatype.Field given = source.fields().stream()
                    .filter(field -> field.name().equals(wanted.name()))
                    .findFirst()
                    .orElseThrow(() -> new H5Exception(
                            source + " has no field " + wanted.name() + ", which " + target + " needs"));
            Conversion part = between(given.type(), wanted.type());
            parts.add((from, fromAt, fromStep, to, toAt, toStep, count) ->
                    part.convert(from, fromAt + given.offset(), fromStep, to, toAt + wanted.offset(), toStep, count));
        }
        return (from, fromAt, fromStep, to, toAt, toStep, count) ->
                parts.forEach(part -> part.convert(from, fromAt, fromStep, to, toAt, toStep, count));
    }

    /** Refuses a write that could not be converted, or that would drop a field. */
    static void requireWritable(Datatype source, Datatype target) {
        if (source.equals(target)) {
            return;
        }
        between(source, target);
        if (source instanceof Datatype.Compound) {
            between(target, source);
        }
    }
}
