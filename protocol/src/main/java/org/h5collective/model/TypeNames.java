package org.h5collective.model;

import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** NumPy's names and type codes. */
final class TypeNames {
    private static final Pattern CODE = Pattern.compile("([<>=|]?)([biufcS])(\\d{1,9})");
    private static final List<Datatype> NAMED = List.of(
            Datatype.INT8,
            Datatype.INT16,
            Datatype.INT32,
            Datatype.INT64,
            Datatype.UINT8,
            Datatype.UINT16,
            Datatype.UINT32,
            Datatype.UINT64,
            Datatype.FLOAT16,
            Datatype.FLOAT32,
            Datatype.FLOAT64,
            Datatype.BOOL,
            Datatype.COMPLEX64,
            Datatype.COMPLEX128,
            Datatype.STRING);
    private static final Map<String, Datatype> ALIASES = Map.of(
            "str", Datatype.STRING, "double", Datatype.FLOAT64, "single", Datatype.FLOAT32, "half", Datatype.FLOAT16);

    private TypeNames() {}

    static Datatype parse(String name) {
        for (Datatype type : NAMED) {
            if (type.toString().equals(name)) {
                return type;
            }
        }
        Datatype alias = ALIASES.get(name);
        if (alias != null) {
            return alias;
        }
        Matcher code = CODE.matcher(name);
        if (!code.matches() || (code.group(2).equals("b") && !code.group(3).equals("1"))) {
            throw new H5Exception(
                    "unknown type \"" + name + "\"; use one of " + NAMED + ", or S and a length in bytes");
        }
        boolean big = code.group(1).equals(">");
        int size = Integer.parseInt(code.group(3));
        return switch (code.group(2)) {
            case "b" -> Datatype.BOOL;
            case "i" -> new Datatype.Int(size, true, big);
            case "u" -> new Datatype.Int(size, false, big);
            case "f" -> new Datatype.Real(size, big);
            case "c" -> Datatype.complex(new Datatype.Real(size / 2, big));
            default -> Datatype.text(size);
        };
    }
}
