package org.h5collective.internal.channel;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.WritableByteChannel;
import java.util.Arrays;
import java.util.concurrent.atomic.LongAdder;
import org.h5collective.model.H5Exception;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One connection with its two buffers. Values are gathered straight into the one and scattered from the other. */
final class Conduit implements AutoCloseable {
    static final int BUFFER = 256 << 10;
    /** The most bytes in any one item, such as a string or the runs of a piece. */
    static final int MAX_ITEM = 1 << 30;

    private static final int OK = 0;
    private static final int FAILED = 1;

    final Descriptors descriptors = new Descriptors();
    private final Socket plain;
    private final ReadableByteChannel reader;
    private final WritableByteChannel writer;
    private final LongAdder traffic;
    private ByteBuffer in = allocate(BUFFER).flip();
    private ByteBuffer out = allocate(BUFFER);

    /** @param secured the TLS socket on top of the plain one, if any */
    Conduit(SocketChannel channel, @Nullable Socket secured, LongAdder traffic) throws IOException {
        this.plain = channel.socket();
        this.reader = secured == null ? channel : Channels.newChannel(secured.getInputStream());
        this.writer = secured == null ? channel : Channels.newChannel(secured.getOutputStream());
        this.traffic = traffic;
    }

    /** The output, with room for some bytes. */
    ByteBuffer room(int bytes) throws IOException {
        if (out.remaining() < bytes) {
            flush();
        }
        if (out.capacity() < bytes) {
            out = allocate(bytes);
        }
        return out;
    }

    /** The input, once it holds some bytes. */
    ByteBuffer need(int bytes) throws IOException {
        if (in.remaining() < bytes) {
            in = in.capacity() < bytes ? allocate(bytes).put(in) : in.compact();
            while (in.position() < bytes) {
                // Reading far ahead would only have to be moved to the front again.
                int read = reader.read(in.limit(Math.min(in.capacity(), bytes + BUFFER / 16)));
                if (read < 0) {
                    throw new EOFException("the connection was closed");
                }
                traffic.add(read);
            }
            in.flip();
        }
        return in;
    }

    void flush() throws IOException {
        traffic.add(out.flip().remaining());
        while (out.hasRemaining()) {
            writer.write(out);
        }
        out.clear();
    }

    void putInt(int value) throws IOException {
        room(4).putInt(value);
    }

    int getInt() throws IOException {
        return need(4).getInt();
    }

    /** A count of items that take at least some bytes each. */
    int getCount(int itemBytes) throws IOException {
        int count = getInt();
        if (count < 0 || count > MAX_ITEM / itemBytes) {
            throw new IOException("a frame of " + count + " items is over the limit of the data channel");
        }
        return count;
    }

    void putBytes(byte[] bytes) throws IOException {
        putInt(bytes.length);
        for (int done = 0; done < bytes.length; done += BUFFER) {
            room(Math.min(BUFFER, bytes.length - done)).put(bytes, done, Math.min(BUFFER, bytes.length - done));
        }
    }

    /** Memory follows the bytes that arrive, not the count that announces them. */
    byte[] getBytes() throws IOException {
        int length = getCount(1);
        byte[] bytes = new byte[Math.min(length, BUFFER)];
        for (int done = 0; done < length; done += BUFFER) {
            int part = Math.min(BUFFER, length - done);
            if (bytes.length < done + part) {
                bytes = Arrays.copyOf(bytes, (int) Math.min(length, 2L * bytes.length));
            }
            need(part).get(bytes, done, part);
        }
        return bytes;
    }

    void putOk() throws IOException {
        putInt(OK);
    }

    void putFailure(String message) throws IOException {
        putInt(FAILED);
        putBytes(message.getBytes(UTF_8));
        flush();
    }

    void requireOk() throws IOException {
        if (getInt() != OK) {
            throw new H5Exception(new String(getBytes(), UTF_8));
        }
    }

    /** Discards all input until the other side closes. */
    void drain() throws IOException {
        while (reader.read(in.clear()) >= 0) {
            traffic.add(in.position());
        }
    }

    /** Also wakes a thread that is blocked on this connection. */
    @Override
    public void close() {
        close(plain);
    }

    static void close(Closeable socket) {
        try {
            socket.close();
        } catch (IOException e) {
            LoggerFactory.getLogger(Conduit.class).debug("cannot close a socket", e);
        }
    }

    private static ByteBuffer allocate(int bytes) {
        return ByteBuffer.allocateDirect(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
