package org.h5collective.internal.aggregator;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.h5collective.internal.format.io.Disk;
import org.h5collective.internal.format.io.Storage;
import org.h5collective.internal.protocol.FileId;
import org.h5collective.internal.protocol.Post;
import org.h5collective.internal.protocol.ToCoordinator;
import org.h5collective.internal.protocol.ToNode;
import org.h5collective.model.H5Exception;
import org.jspecify.annotations.Nullable;

/** The files that one node has open, and what the coordinator asks of them. */
public final class NodeFiles {
    private record Held(OpenFile file, @Nullable Storage owned) {}

    private interface Work {
        void run() throws IOException;
    }

    private final int node;
    private final Disk disk;
    private final Post post;
    private final Executor blocking;
    private final Map<FileId, Held> files = new ConcurrentHashMap<>();
    /** The last duty on each file. A file's duties run in order. */
    private final Map<FileId, CompletableFuture<?>> duties = new HashMap<>();

    private boolean stopped;

    public NodeFiles(int node, Disk disk, Post post, Executor blocking) {
        this.node = node;
        this.disk = disk;
        this.post = post;
        this.blocking = blocking;
    }

    /** What a file that is only read must have in common on two nodes. */
    public static String stamp(Storage storage) throws IOException {
        return storage.size() + " " + Files.getLastModifiedTime(storage.location());
    }

    /** Lends the coordinator's own handle to the aggregators beside it. */
    public void share(FileId id, OpenFile file) {
        files.put(id, new Held(file, null));
    }

    OpenFile get(FileId id) {
        Held held = files.get(id);
        if (held == null) {
            throw OpenFile.closed();
        }
        return held.file;
    }

    public synchronized void attach(ToNode.Attach order) {
        if (stopped) {
            return;
        }
        perform(order.file(), ToCoordinator.Duty.ATTACH, () -> {
            Storage storage = disk.attach(Path.of(order.path()), order.writing());
            try {
                ByteBuffer found = ByteBuffer.allocate(order.proof().length);
                storage.readAvailable(found, order.address());
                if (!Arrays.equals(found.array(), order.proof())
                        || (!order.writing() && !stamp(storage).equals(order.stamp()))) {
                    throw new IOException("it sees another file at that path");
                }
                if (order.writing() && !storage.coherent()) {
                    throw new IOException("it reaches the file over NFS");
                }
            } catch (IOException | RuntimeException e) {
                storage.close();
                throw e;
            }
            files.put(order.file(), new Held(new OpenFile(storage, order.base(), order.writing()), storage));
        });
    }

    public synchronized void force(FileId id) {
        perform(id, ToCoordinator.Duty.FORCE, () -> get(id).storage.force());
    }

    public synchronized void detach(FileId id) {
        perform(id, ToCoordinator.Duty.DETACH, () -> close(id));
        duties.remove(id);
    }

    public void grant(ToNode.Granted lease) {
        Held held = files.get(lease.file());
        if (held != null) {
            held.file.grant(lease.aggregator(), lease.address());
        }
    }

    /** Stops all work of a node that has lost its job. */
    public synchronized void detachAll() {
        stopped = true;
        Stream.concat(files.keySet().stream(), duties.keySet().stream())
                .distinct()
                .toList()
                .forEach(this::detach);
    }

    /** Waits until no aggregator touches a file, and lets go of it. */
    public void close(FileId id) throws IOException {
        Held held = files.remove(id);
        if (held != null) {
            CompletableFuture<Boolean> idle = new CompletableFuture<>();
            held.file.stop(() -> idle.complete(true));
            idle.join();
            if (held.owned != null) {
                held.owned.close();
            }
        }
    }

    private void perform(FileId id, ToCoordinator.Duty duty, Work work) {
        CompletableFuture<?> before = duties.get(id);
        duties.put(
                id,
                CompletableFuture.runAsync(
                        () -> {
                            String failure = null;
                            try {
                                if (before != null) {
                                    before.join();
                                }
                                work.run();
                            } catch (IOException | RuntimeException | Error e) {
                                failure = H5Exception.describe(e);
                            }
                            post.toCoordinator(new ToCoordinator.Acknowledged(id, node, duty, failure));
                        },
                        blocking));
    }
}
