package org.h5collective.support;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.h5collective.internal.format.io.Disk;
import org.h5collective.internal.format.io.Storage;

/**
 * One file in memory. It makes short reads and writes, fails when told to, and keeps a journal from which it builds
 * what a power cut would leave: all that was forced, and of the rest any sectors, in any order.
 */
public final class SimulatedDisk implements Disk {
    private static final int SECTOR = 512;

    public enum Kind {
        WRITE,
        RESIZE,
        FORCE,
        PUBLISH,
        ACKNOWLEDGE
    }

    /** The number is an address, a size, or the step that was acknowledged. */
    public record Event(Kind kind, long number, byte[] bytes) {}

    public final List<Event> journal = new ArrayList<>();
    private final SplittableRandom random;
    private byte[] content = new byte[0];
    private boolean published;
    private int open;
    private int operations;
    private int failAt = -1;
    private boolean failForGood;

    public SimulatedDisk(long seed) {
        this.random = new SplittableRandom(seed);
    }

    /** Fails one operation; a disk that stays broken stands for a full one. */
    public synchronized void failAt(int operation, boolean forGood) {
        failAt = operation;
        failForGood = forGood;
    }

    public synchronized int operations() {
        return operations;
    }

    public synchronized int openHandles() {
        return open;
    }

    public synchronized void acknowledge(int step) {
        journal.add(new Event(Kind.ACKNOWLEDGE, step, null));
    }

    /** The last step acknowledged before an event, or -1. */
    public int acknowledged(int events) {
        return (int) journal.stream()
                .limit(events)
                .filter(event -> event.kind == Kind.ACKNOWLEDGE)
                .mapToLong(Event::number)
                .max()
                .orElse(-1);
    }

    /** The file after a power cut that follows some events, or null if it has no name yet. */
    public byte[] afterCrash(int events, SplittableRandom chance) {
        List<Event> past = journal.subList(0, events);
        int forced = IntStream.range(0, events)
                .filter(i -> past.get(i).kind == Kind.FORCE)
                .max()
                .orElse(0);
        List<Event> loose = new ArrayList<>();
        double survival = List.of(0.0, 0.5, 0.9, 1.0).get(chance.nextInt(4));
        for (Event event : past.subList(forced, events)) {
            for (int from = 0, to; event.kind == Kind.WRITE && from < event.bytes.length; from = to) {
                to = (int) Math.min(event.bytes.length, from + SECTOR - (event.number + from) % SECTOR);
                loose.add(new Event(Kind.WRITE, event.number + from, Arrays.copyOfRange(event.bytes, from, to)));
            }
            if (event.kind == Kind.RESIZE) {
                loose.add(event);
            }
        }
        Collections.shuffle(loose, new Random(chance.nextLong()));
        byte[] image = new byte[0];
        for (Event event : Stream.concat(
                        past.subList(0, forced).stream(),
                        loose.stream().filter(unused -> chance.nextDouble() < survival))
                .toList()) {
            image = apply(image, event);
        }
        return past.stream().anyMatch(event -> event.kind == Kind.PUBLISH) ? image : null;
    }

    @Override
    public Storage create(Path path, boolean replace) {
        return update(path);
    }

    @Override
    public synchronized Storage update(Path path) {
        open++;
        return new Handle(path);
    }

    @Override
    public Storage read(Path path) {
        return update(path);
    }

    @Override
    public Storage attach(Path path, boolean writing) {
        return update(path);
    }

    private static byte[] apply(byte[] image, Event event) {
        if (event.kind == Kind.RESIZE) {
            return Arrays.copyOf(image, (int) event.number);
        }
        if (event.kind != Kind.WRITE) {
            return image;
        }
        byte[] grown = event.number + event.bytes.length > image.length
                ? Arrays.copyOf(image, (int) event.number + event.bytes.length)
                : image;
        System.arraycopy(event.bytes, 0, grown, (int) event.number, event.bytes.length);
        return grown;
    }

    private synchronized void record(Kind kind, long number, byte[] bytes) throws IOException {
        mayFail();
        journal.add(new Event(kind, number, bytes));
        content = apply(content, journal.get(journal.size() - 1));
        published |= kind == Kind.PUBLISH;
    }

    private void mayFail() throws IOException {
        if (operations++ == failAt || (failForGood && operations > failAt)) {
            throw new IOException(failForGood ? "No space left on device" : "Input/output error");
        }
    }

    private synchronized int part(int length) {
        return length <= SECTOR || random.nextInt(4) > 0 ? length : random.nextInt(1, length);
    }

    private final class Handle implements Storage {
        private final Path path;
        private boolean closed;

        Handle(Path path) {
            this.path = path;
        }

        @Override
        public String name() {
            return path.toString();
        }

        @Override
        public Path location() {
            return path;
        }

        @Override
        public int readSome(ByteBuffer into, long address) throws IOException {
            synchronized (SimulatedDisk.this) {
                mayFail();
                int length = (int) Math.min(part(into.remaining()), content.length - address);
                if (length > 0) {
                    into.put(content, (int) address, length);
                }
                return length > 0 ? length : -1;
            }
        }

        @Override
        public int writeSome(ByteBuffer from, long address) throws IOException {
            byte[] bytes = new byte[part(from.remaining())];
            from.get(bytes);
            record(Kind.WRITE, address, bytes);
            return bytes.length;
        }

        @Override
        public long size() {
            synchronized (SimulatedDisk.this) {
                return content.length;
            }
        }

        @Override
        public void resize(long size) throws IOException {
            record(Kind.RESIZE, size, null);
        }

        @Override
        public void force() throws IOException {
            record(Kind.FORCE, 0, null);
        }

        @Override
        public boolean published() {
            synchronized (SimulatedDisk.this) {
                return published;
            }
        }

        @Override
        public void publish() throws IOException {
            record(Kind.PUBLISH, 0, null);
        }

        @Override
        public void close() {
            synchronized (SimulatedDisk.this) {
                open -= closed ? 0 : 1;
                closed = true;
            }
        }
    }
}
