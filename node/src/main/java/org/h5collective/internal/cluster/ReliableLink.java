package org.h5collective.internal.cluster;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/**
 * Messages of any size to and from one other node, once and in order, over a transport that may lose, repeat and
 * reorder small packets. Any thread may send; one receives.
 */
public final class ReliableLink {
    /** Half of Artery's frame. */
    static final int PACKET_BYTES = 128 << 10;

    private static final int WINDOW = 64;
    private static final int PATIENCE_TICKS = 3;

    /** Messages that follow each other more closely than this wait a moment, and share a packet. */
    private static final long BURST_NANOS = 200_000;

    private final Consumer<Wire.Packet> transport;
    private final Executor soon;
    private final Deque<ByteBuffer> waiting = new ArrayDeque<>();
    private final Deque<Wire.Packet> unacknowledged = new ArrayDeque<>();
    private final Map<Long, Wire.Packet> early = new HashMap<>();
    private ByteArrayOutputStream arriving = new ByteArrayOutputStream();
    private long sent;
    private long received;
    private long lastSend = System.nanoTime() - BURST_NANOS;
    private int owed;
    private int silentTicks;

    /** {@code soon} runs a task after a fraction of a millisecond. */
    public ReliableLink(Consumer<Wire.Packet> transport, Executor soon) {
        this.soon = soon;
        this.transport = transport;
    }

    public synchronized void send(byte[] message) {
        long previous = lastSend;
        lastSend = System.nanoTime();
        waiting.add(ByteBuffer.wrap(message));
        if (waiting.size() > 1) {
            return;
        }
        if (lastSend - previous < BURST_NANOS) {
            soon.execute(this::transmit);
        } else {
            transmit();
        }
    }

    /** Returns the messages that this packet completes. */
    public synchronized List<byte[]> receive(Wire.Packet packet) {
        while (!unacknowledged.isEmpty() && unacknowledged.element().number() < packet.acknowledged()) {
            unacknowledged.remove();
            silentTicks = 0;
        }
        if (!packet.parts().isEmpty()) {
            owed++;
            if (packet.number() >= received) {
                early.put(packet.number(), packet);
            }
        }
        List<byte[]> messages = new ArrayList<>();
        for (Wire.Packet next = early.remove(received); next != null; next = early.remove(++received)) {
            for (int i = 0; i < next.parts().size(); i++) {
                arriving.writeBytes(next.parts().get(i));
                if (!next.cut() || i < next.parts().size() - 1) {
                    messages.add(arriving.toByteArray());
                    arriving = new ByteArrayOutputStream();
                }
            }
        }
        transmit();
        if (owed >= WINDOW / 4) {
            acknowledge();
        }
        return messages;
    }

    /**
     * Acknowledges what has come, and sends again what has not been acknowledged, ever more rarely.
     *
     * @return for how many ticks the other node has acknowledged nothing that it owes
     */
    public synchronized int tick() {
        acknowledge();
        silentTicks = unacknowledged.isEmpty() ? 0 : silentTicks + 1;
        int rounds = silentTicks / PATIENCE_TICKS;
        if (silentTicks % PATIENCE_TICKS == 0 && rounds > 0 && (Integer.bitCount(rounds) == 1 || rounds % 8 == 0)) {
            unacknowledged.forEach(transport);
        }
        return silentTicks;
    }

    synchronized void acknowledge() {
        if (owed > 0) {
            transport.accept(new Wire.Packet(sent, received, List.of(), false));
        }
        owed = 0;
    }

    synchronized boolean drained() {
        return unacknowledged.isEmpty() && waiting.isEmpty();
    }

    private synchronized void transmit() {
        while (!waiting.isEmpty() && unacknowledged.size() < WINDOW) {
            List<byte[]> parts = new ArrayList<>();
            boolean cut = false;
            for (int room = PACKET_BYTES; room > 0 && !waiting.isEmpty(); ) {
                byte[] part = new byte[Math.min(room, waiting.element().remaining())];
                cut = waiting.element().get(part).hasRemaining();
                if (!cut) {
                    waiting.remove();
                }
                parts.add(part);
                room -= part.length + 8;
            }
            Wire.Packet packet = new Wire.Packet(sent++, received, parts, cut);
            unacknowledged.add(packet);
            owed = 0;
            transport.accept(packet);
        }
    }
}
