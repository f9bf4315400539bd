package org.h5collective.internal.format.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.h5collective.data.Data;
import org.h5collective.data.Schema;
import org.h5collective.internal.format.io.MappedElements;
import org.h5collective.internal.format.structure.In;
import org.h5collective.internal.memory.Elements;
import org.h5collective.internal.memory.Heap;
import org.h5collective.internal.memory.Strided;
import org.h5collective.model.Datatype;
import org.h5collective.model.Dims;
import org.h5collective.model.H5Exception;
import org.jspecify.annotations.Nullable;

/**
 * NumPy's array files.
 *
 * <pre>0x93 "NUMPY" | version (2) | length of the header (2, or 4 from version 2) | a Python dict | values</pre>
 */
public final class Npy {
    private static final int MAX_HEADER = 1 << 20;
    private static final byte[] MAGIC = {(byte) 0x93, 'N', 'U', 'M', 'P', 'Y'};

    private Npy() {}

    public static boolean looksLike(Path path) throws IOException {
        try (InputStream in = Files.newInputStream(path)) {
            return Arrays.equals(in.readNBytes(MAGIC.length), MAGIC);
        }
    }

    public static Data open(Path path) throws IOException {
        if (!looksLike(path)) {
            throw new H5Exception("it is not a .npy file; name an HDF5 source as FILE:/dataset");
        }
        try (InputStream in = Files.newInputStream(path)) {
            In prefix = new In(ByteBuffer.wrap(in.readNBytes(MAGIC.length + 2)), 0).skip(MAGIC.length);
            int version = prefix.u8();
            if (version < 1 || version > 3) {
                throw In.unsupported(".npy version " + version);
            }
            int width = version == 1 ? 2 : 4;
            long length = new In(ByteBuffer.wrap(in.readNBytes(width)), 8).number(width);
            if (length > MAX_HEADER) {
                throw new H5Exception("a .npy header has at most " + MAX_HEADER + " bytes, not " + length);
            }
            Object header = PythonLiteral.parse(
                    new String(in.readNBytes((int) length), version == 3 ? UTF_8 : StandardCharsets.ISO_8859_1));
            if (!(header instanceof Map<?, ?> keys && keys.get("fortran_order") instanceof Boolean fortran)) {
                throw In.damaged("the header does not give the order of the values");
            }
            return values(path, 8 + width + length, type(keys.get("descr")), shape(keys.get("shape")), fortran);
        }
    }

    private static Data values(Path path, long offset, Datatype type, Dims shape, boolean fortran) throws IOException {
        long count = shape.elements();
        if (count > (Files.size(path) - offset) / type.size()) {
            throw new H5Exception("the file is truncated: " + (Files.size(path) - offset) + " bytes cannot hold "
                    + shape + " values of " + type);
        }
        Elements values = new MappedElements(path, offset, count, type, new Heap(null));
        if (fortran) {
            long[] steps = new long[shape.axes()];
            Arrays.setAll(steps, axis -> axis == 0 ? 1 : steps[axis - 1] * shape.get(axis - 1));
            values = Strided.of(values, 0, shape.values(), steps);
        }
        return Data.streamed(type instanceof Datatype.Opaque ? new Utf32Strings(values) : values, shape);
    }

    private static Datatype type(@Nullable Object description) {
        if (description instanceof String code) {
            if (code.matches("[<=|]U[1-9]\\d{0,6}")) {
                return new Datatype.Opaque(4 * Integer.parseInt(code.substring(2)), "UTF-32", "");
            }
            if (!code.matches("[<>=|]?[biufcS]\\d+")) {
                throw In.unsupported(
                        "NumPy's type " + code + (code.endsWith("O") ? ", which holds Python objects" : ""));
            }
            return Datatype.named(code);
        }
        if (!(description instanceof List<?> members)) {
            throw In.damaged("the header gives no type");
        }
        List<Datatype.Field> fields = new ArrayList<>();
        long size = 0;
        for (Object member : members) {
            if (!(member instanceof List<?> parts && parts.size() >= 2 && parts.get(0) instanceof String name)) {
                throw In.unsupported("the field " + member);
            }
            if (name.isEmpty() && parts.get(1) instanceof String padding && padding.matches("\\|V\\d{1,8}")) {
                size += Integer.parseInt(padding.substring(2));
            } else {
                Datatype base = type(parts.get(1));
                if (base instanceof Datatype.Opaque) {
                    throw In.unsupported("the Unicode field " + name + "; store it as bytes");
                }
                Datatype type = parts.size() > 2 ? new Datatype.Array(base, shape(parts.get(2))) : base;
                fields.add(new Datatype.Field(name, (int) size, type));
                size += type.size();
            }
            if (size > Schema.MAX_CHUNK_BYTES) {
                throw In.unsupported("elements of over 1 GiB");
            }
        }
        return new Datatype.Compound((int) size, fields);
    }

    private static Dims shape(@Nullable Object lengths) {
        if (lengths instanceof List<?> list && list.stream().allMatch(Long.class::isInstance)) {
            return Dims.of(list.stream().mapToLong(Long.class::cast).toArray());
        }
        throw In.damaged("the header gives no shape");
    }
}
