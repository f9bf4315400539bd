package org.h5collective.internal.format.filter;

import java.nio.ByteBuffer;

/** One filter. It takes all that remains of a direct buffer and appends its result to another. */
interface Codec {
    void encode(ByteBuffer in, ByteBuffer out);

    void decode(ByteBuffer in, ByteBuffer out);
}
