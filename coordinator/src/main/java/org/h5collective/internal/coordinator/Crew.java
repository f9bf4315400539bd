package org.h5collective.internal.coordinator;

import java.util.BitSet;
import java.util.stream.IntStream;
import org.h5collective.internal.protocol.FileId;
import org.h5collective.internal.protocol.ToCoordinator;
import org.h5collective.internal.protocol.ToNode;
import org.h5collective.model.H5Exception;
import org.h5collective.model.Names;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The nodes that work on one file, and the duties that they have yet to acknowledge. */
final class Crew {
    private static final Logger LOG = LoggerFactory.getLogger(Crew.class);

    private final FileId file;
    private final Services services;
    private final BitSet attached = new BitSet();
    /** The nodes that hold changes which no commit has covered. */
    private final BitSet unsaved = new BitSet();

    private final BitSet pending = new BitSet();
    private ToCoordinator.Duty duty = ToCoordinator.Duty.ATTACH;
    private Runnable then = () -> {};
    private String path = "";

    Crew(FileId file, Services services) {
        this.file = file;
        this.services = services;
        attached.set(0);
    }

    /** The nodes whose aggregators take domains. */
    BitSet writers() {
        BitSet writers = (BitSet) attached.clone();
        writers.set(0, !services.topology().host(0).standby() || attached.length() == 1);
        return writers;
    }

    BitSet pending() {
        return pending;
    }

    void wrote(int node) {
        unsaved.set(node);
    }

    boolean holdsChanges(int node) {
        return unsaved.get(node);
    }

    void attach(ToNode.Attach order, BitSet lost, Runnable next) {
        path = order.path();
        IntStream.range(1, services.topology().nodes())
                .filter(node -> services.topology().host(node).aggregators() > 0 && !lost.get(node))
                .forEach(attached::set);
        ask(ToCoordinator.Duty.ATTACH, others(attached), order, next);
    }

    /** The coordinator's own node is forced by the commit itself. */
    void force(Runnable next) {
        ask(ToCoordinator.Duty.FORCE, others(unsaved), new ToNode.Force(file), () -> {
            unsaved.clear();
            next.run();
        });
    }

    void detach(Runnable next) {
        ask(ToCoordinator.Duty.DETACH, attached, new ToNode.Detach(file), next);
    }

    void acknowledged(ToCoordinator.Acknowledged answer) {
        if (answer.duty() != duty || !pending.get(answer.node())) {
            return;
        }
        String failure = answer.failure();
        if (failure != null && duty == ToCoordinator.Duty.FORCE) {
            throw new H5Exception("node " + answer.node() + " cannot force its writes: " + failure);
        }
        if (failure != null && duty == ToCoordinator.Duty.ATTACH) {
            LOG.info(
                    "node {} leaves the I/O on {} to others: {}",
                    answer.node(),
                    Names.printable(path),
                    Names.printable(failure));
            attached.clear(answer.node());
        }
        done(answer.node());
    }

    void lost(int node) {
        attached.clear(node);
        if (pending.get(node)) {
            done(node);
        }
    }

    private void done(int node) {
        pending.clear(node);
        if (pending.isEmpty()) {
            then.run();
        }
    }

    private void ask(ToCoordinator.Duty asked, BitSet nodes, ToNode order, Runnable next) {
        duty = asked;
        then = next;
        pending.clear();
        pending.or(nodes);
        if (pending.isEmpty()) {
            next.run();
        } else {
            nodes.stream().forEach(node -> services.post().toNode(node, order));
        }
    }

    private static BitSet others(BitSet nodes) {
        BitSet others = (BitSet) nodes.clone();
        others.clear(0);
        return others;
    }
}
