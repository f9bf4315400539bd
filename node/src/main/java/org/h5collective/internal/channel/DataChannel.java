package org.h5collective.internal.channel;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.h5collective.internal.memory.Memory;
import org.h5collective.internal.protocol.Exchange;
import org.h5collective.internal.protocol.Offers;
import org.h5collective.internal.protocol.Topology;
import org.h5collective.model.H5Exception;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One node's end of the data channel. A connection serves one domain at a time, and starts with the job's token and
 * the caller's number, so that no other job gets a byte.
 */
public final class DataChannel implements AutoCloseable {
    public static final int TOKEN_BYTES = 32;
    private static final Logger LOG = LoggerFactory.getLogger(DataChannel.class);
    private static final int HANDSHAKE_MILLIS = 20_000;

    /** What the nodes have agreed on. */
    public record Job(Topology topology, int node, List<InetSocketAddress> addresses, byte[] token) {}

    private final ServerSocketChannel server;
    private final @Nullable SSLContext tls;
    private final ExecutorService threads;
    private final LongAdder traffic = new LongAdder();
    /** All sockets, each with the node at its other end, or -1 while that is unknown. */
    private final Map<Socket, Integer> sockets = new ConcurrentHashMap<>();

    private final Map<Integer, Deque<Conduit>> idle = new ConcurrentHashMap<>();
    private final Set<Integer> lost = ConcurrentHashMap.newKeySet();

    /** Binds the port. Callers wait in its queue until {@link #open} is called. */
    public DataChannel(InetSocketAddress address, @Nullable SSLContext tls, ThreadFactory threads) throws IOException {
        this.server = ServerSocketChannel.open();
        this.tls = tls;
        this.threads = Executors.newCachedThreadPool(threads);
        try {
            server.bind(address, 1024);
        } catch (IOException e) {
            server.close();
            throw new IOException("cannot listen on " + address + ": " + e.getMessage(), e);
        }
    }

    public int port() {
        return server.socket().getLocalPort();
    }

    /** The bytes sent and received. */
    public long traffic() {
        return traffic.sum();
    }

    /** Starts serving this node's offers, and returns the way to those of all nodes. */
    public Exchange open(Job job, Offers offers) {
        threads.execute(() -> {
            while (server.isOpen()) {
                try {
                    SocketChannel accepted = server.accept();
                    threads.execute(() -> serve(accepted, job, offers));
                } catch (IOException | RejectedExecutionException e) {
                    LOG.debug("cannot accept a connection", e);
                    LockSupport.parkNanos(server.isOpen() ? 100_000_000 : 0);
                }
            }
        });
        return domain -> RemotePieces.open(this, job, domain, offers.open(domain));
    }

    /** Breaks all connections with a node, which frees whoever waits for it. */
    public void lose(int node) {
        lost.add(node);
        sockets.forEach((socket, other) -> {
            if (other == node) {
                Conduit.close(socket);
            }
        });
    }

    @Override
    public void close() {
        Conduit.close(server);
        sockets.keySet().forEach(Conduit::close);
        threads.shutdown();
    }

    Conduit borrow(Job job, int node) throws IOException {
        Conduit pooled = pool(node).pollLast();
        if (pooled != null) {
            return pooled;
        }
        SocketChannel channel = SocketChannel.open();
        try {
            track(channel.socket(), node);
            channel.socket().connect(job.addresses.get(node), HANDSHAKE_MILLIS);
            Conduit conduit = new Conduit(channel, secure(channel.socket(), true), traffic);
            conduit.room(TOKEN_BYTES + 4).put(job.token).putInt(job.node);
            return conduit;
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    void giveBack(int node, Conduit conduit) {
        pool(node).add(conduit);
    }

    private Deque<Conduit> pool(int node) {
        return idle.computeIfAbsent(node, unused -> new ConcurrentLinkedDeque<>());
    }

    private void serve(SocketChannel channel, Job job, Offers offers) {
        Socket socket = channel.socket();
        try (socket) {
            track(socket, -1);
            socket.setSoTimeout(HANDSHAKE_MILLIS);
            Socket secured = secure(socket, false);
            byte[] greeting =
                    (secured != null ? secured : socket).getInputStream().readNBytes(TOKEN_BYTES + 4);
            if (greeting.length < TOKEN_BYTES + 4
                    || !MessageDigest.isEqual(Arrays.copyOf(greeting, TOKEN_BYTES), job.token)) {
                throw new IOException("the caller is not of this job");
            }
            track(socket, Memory.ofArray(greeting).getInt(TOKEN_BYTES));
            socket.setSoTimeout(0);
            serve(new Conduit(channel, secured, traffic), offers);
        } catch (IOException e) {
            LOG.debug("a data connection has ended", e);
        }
    }

    private static void serve(Conduit conduit, Offers offers) throws IOException {
        try {
            while (true) {
                Order.receive(conduit).serve(conduit, offers);
            }
        } catch (RuntimeException | Error e) {
            conduit.putFailure(H5Exception.describe(e));
            // The aggregator may still be sending, and must get to read the failure.
            conduit.drain();
        }
    }

    private void track(Socket socket, int node) throws IOException {
        sockets.keySet().removeIf(Socket::isClosed);
        sockets.put(socket, node);
        if (lost.contains(node) || !server.isOpen()) {
            throw new IOException("the node has left the job");
        }
        socket.setTcpNoDelay(true);
    }

    private @Nullable Socket secure(Socket socket, boolean calling) throws IOException {
        if (tls == null) {
            return null;
        }
        SSLSocket secured = (SSLSocket) tls.getSocketFactory().createSocket(socket, null, socket.getPort(), true);
        secured.setUseClientMode(calling);
        secured.setNeedClientAuth(true);
        secured.setEnabledCipherSuites(new String[] {"TLS_AES_128_GCM_SHA256"});
        return secured;
    }
}
