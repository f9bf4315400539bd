package org.h5collective.internal.merge;

import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.stream.IntStream;
import org.h5collective.data.Data;
import org.h5collective.data.Value;
import org.h5collective.internal.jobfile.Literals;
import org.h5collective.internal.memory.Texts;
import org.h5collective.model.Datatype;
import org.h5collective.model.H5Exception;
import org.jspecify.annotations.Nullable;

/** What to do with an attribute: {@code first}, {@code sum}, {@code drop}, or a value to set. */
public record AttributeRule(Glob path, String name, String action) {
    /** Parses {@code PATH@NAME=ACTION}. */
    public static AttributeRule parse(String text) {
        Matcher parts = java.util.regex.Pattern.compile("([^@]*)@([^=]+)=(.*)", java.util.regex.Pattern.DOTALL)
                .matcher(text);
        if (!parts.matches()) {
            throw new H5Exception("expected PATH@NAME=first|sum|drop|VALUE, not " + text);
        }
        return new AttributeRule(
                new Glob(parts.group(1).isEmpty() ? "/" : parts.group(1)), parts.group(2), parts.group(3));
    }

    boolean sets() {
        return !Set.of("first", "sum", "drop").contains(action);
    }

    /** The value to keep, or null for none. */
    @Nullable
    Value apply(List<Value> values) {
        if (!sets()) {
            return action.equals("drop") ? null : action.equals("first") ? values.get(0) : sum(values);
        }
        Value like = values.isEmpty() ? null : values.get(0);
        Value given = Literals.typedIn(action, like != null && Texts.holds(like.type()));
        if (like == null) {
            return given;
        }
        Value value = given.to(
                like.type() instanceof Datatype.Text text && given.type().variable()
                        ? new Datatype.Text(
                                Math.max(
                                        text.size(),
                                        given.heap().stream()
                                                .mapToInt(bytes -> bytes.length + 1)
                                                .max()
                                                .orElse(1)),
                                text.padding(),
                                text.utf8())
                        : like.type());
        return value.shape().elements() == like.shape().elements()
                ? new Value(value.type(), like.shape(), value.bytes(), value.heap())
                : value;
    }

    private static Value sum(List<Value> values) {
        Value first = values.get(0);
        if (!values.stream()
                        .allMatch(value -> value.shape().equals(first.shape())
                                && value.type().equals(first.type()))
                || !(first.type() instanceof Datatype.Int || first.type() instanceof Datatype.Real)) {
            throw new H5Exception("only numbers of one type and shape can be summed");
        }
        int count = first.bytes().length / first.type().size();
        try {
            Data total = first.type() instanceof Datatype.Real
                    ? Data.of(IntStream.range(0, count)
                            .mapToDouble(i -> values.stream()
                                    .mapToDouble(value -> value.asDoubles()[i])
                                    .sum())
                            .toArray())
                    : Data.of(values.stream()
                            .map(Value::asLongs)
                            .reduce(
                                    new long[count],
                                    (sum, more) -> IntStream.range(0, count)
                                            .mapToLong(i -> Math.addExact(sum[i], more[i]))
                                            .toArray()));
            return Value.of(total.shaped(first.shape().values())).to(first.type());
        } catch (ArithmeticException e) {
            throw new H5Exception("the sum does not fit " + first.type(), e);
        }
    }

    @Override
    public String toString() {
        return path + "@" + name + "=" + action;
    }
}
