package org.h5collective.internal.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.h5collective.model.Names;

/** Numbers as people read them. */
final class Sizes {
    private static final List<String> UNITS = List.of("KiB", "MiB", "GiB", "TiB", "PiB", "EiB");

    private Sizes() {}

    static String bytes(long bytes) {
        if (bytes < 1024) {
            return bytes + " B";
        }
        int unit = Math.min(UNITS.size(), Math.getExponent((double) bytes) / 10);
        return String.format(Locale.ROOT, "%.1f %s", Math.scalb((double) bytes, -10 * unit), UNITS.get(unit - 1));
    }

    /** The line that ends a command. */
    static String summary(Path file, long bytes, long nanos) throws IOException {
        return String.format(
                Locale.ROOT,
                "%s: wrote %s in %.2f s, %s/s; the file has %s",
                Names.printable(file.toString()),
                bytes(bytes),
                nanos / 1e9,
                bytes((long) (bytes * 1e9 / nanos)),
                bytes(Files.size(file)));
    }
}
