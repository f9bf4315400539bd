package org.h5collective.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.h5collective.data.Data;
import org.h5collective.data.Value;
import org.h5collective.internal.format.structure.Out;

/** Writes NumPy's array files. */
public final class NpyFiles {
    private NpyFiles() {}

    public static byte[] bytes(int version, String type, boolean fortran, String shape, byte[] values) {
        byte[] header = "{'descr': %s, 'fortran_order': %s, 'shape': (%s), }   \n"
                .formatted(type, fortran ? "True" : "False", shape)
                .getBytes(UTF_8);
        return new Out()
                .u8(0x93)
                .signature("NUMPY")
                .u8(version)
                .u8(0)
                .number(header.length, version == 1 ? 2 : 4)
                .bytes(header)
                .bytes(values)
                .toBytes();
    }

    public static Path doubles(Path path, String shape, double... values) throws IOException {
        return Files.write(
                path, bytes(1, "'<f8'", false, shape, Value.of(Data.of(values)).bytes()));
    }
}
