package org.h5collective.internal.format.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import org.h5collective.internal.memory.Direction;
import org.h5collective.internal.memory.Elements;
import org.h5collective.internal.memory.Flat;
import org.h5collective.internal.memory.Texts;
import org.h5collective.model.Datatype;
import org.h5collective.model.Names;

/** NumPy's fixed Unicode strings, which HDF5 lacks, seen as UTF-8 strings of any length. */
record Utf32Strings(Elements inner) implements Elements {
    @Override
    public Datatype type() {
        return Datatype.STRING;
    }

    @Override
    public long count() {
        return inner.count();
    }

    @Override
    public void move(Direction direction, long index, long length, Flat buffer, long at) {
        Flat one = Flat.allocate(inner.type(), 1);
        for (long i = 0; i < length; i++) {
            inner.move(direction, index + i, 1, one, 0);
            String text = new String(one.memory().bytes(0, inner.type().size()), Charset.forName("UTF-32LE"));
            int end = text.length();
            while (end > 0 && text.charAt(end - 1) == 0) {
                end--;
            }
            Texts.put(Names.storable(text.substring(0, end)).getBytes(UTF_8), type(), buffer, (at + i) * type().size());
        }
    }
}
