package org.h5collective.internal.coordinator;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.h5collective.internal.aggregator.OpenFile;
import org.h5collective.internal.coordinator.Background.Blocking;
import org.h5collective.internal.plan.Contents;
import org.h5collective.internal.protocol.FileId;
import org.h5collective.internal.protocol.Request;
import org.h5collective.internal.protocol.ToCoordinator;
import org.h5collective.internal.protocol.ToNode;
import org.h5collective.internal.protocol.ToWorker;
import org.h5collective.internal.protocol.Topology;
import org.h5collective.model.H5Exception;
import org.h5collective.model.Names;
import org.h5collective.model.Overlap;
import org.h5collective.model.Report;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One file, from its opening to its last commit or its failure. Ranks learn of a failure only when no aggregator
 * touches the file any more and its lock is gone.
 */
final class FileSession {
    private static final Logger LOG = LoggerFactory.getLogger(FileSession.class);

    private final FileId id;
    private final Services services;
    private final Coordinator.Shared shared;
    private final Rendezvous ranks;
    private final Crew crew;
    private final Rounds rounds;
    private final Movements movements = new Movements();
    private final Stall stall;
    private final Background background;
    private ToCoordinator.@Nullable Submit opener;
    private volatile @Nullable HeldFile held;
    private Phase phase = Phase.OPENING;
    private @Nullable Transfer transfer;

    private @Nullable String failure;

    private boolean advancing;
    /** Whether the last commit is durable, after which nothing can fail the file. */
    private boolean finished;

    private long collectives;
    private long commits;
    private long lastMoved = System.nanoTime();
    private @Nullable Report last;

    FileSession(FileId id, Services services, Coordinator.Shared shared) {
        this.id = id;
        this.services = services;
        this.shared = shared;
        this.ranks = new Rendezvous(services.topology().ranks(), shared.ended());
        this.crew = new Crew(id, services);
        this.rounds = new Rounds(id, services, crew);
        this.stall = new Stall(services.settings());
        this.background = new Background(services.blocking(), this::resume);
    }

    boolean closed() {
        return phase == Phase.CLOSED;
    }

    boolean failed() {
        return failure != null;
    }

    /** Runs a step of this session. Whatever it throws fails the file, and never the coordinator. */
    void guarded(Blocking step) {
        try {
            step.run();
            advance();
        } catch (IOException | RuntimeException | Error e) {
            LOG.debug("a session failed", e);
            fail(path() + ": " + H5Exception.describe(e));
        }
    }

    void receive(ToCoordinator.AboutFile message) {
        if (message instanceof ToCoordinator.Submit submit) {
            submit(submit);
        } else if (message instanceof ToCoordinator.Abort abort) {
            fail(abort.reason());
        } else if (message instanceof ToCoordinator.Acknowledged answer) {
            crew.acknowledged(answer);
        } else if (failure != null) {
            return;
        } else if (message instanceof ToCoordinator.Surveyed answer) {
            requireNonNull(transfer).surveyed(answer);
        } else if (message instanceof ToCoordinator.Lease lease && alive(lease.aggregator())) {
            rounds.lease(lease, file().catalog().space());
        } else if (message instanceof ToCoordinator.Done done && alive(done.aggregator())) {
            stall.progress();
            rounds.done(done, movements.underWay());
        }
    }

    void rankEnded(int rank) {
        ranks.ended(rank);
    }

    /** Goes on without a node that had no ranks, if nothing is lost with it. */
    void nodeLost(int node, String reason) {
        if (!rounds.canSpare(node)) {
            fail(reason + ", with writes to " + path() + " that cannot be redone");
        }
        crew.lost(node);
        if (failure == null) {
            rounds.redo(node, () -> file().contents());
        }
    }

    void tick() {
        if (closed() || (activity() == Phase.IDLE && !ranks.waiting())) {
            return;
        }
        String awaited = activity() == Phase.IDLE || phase == Phase.SURVEYING
                ? services.topology().locate(awaited())
                : !crew.pending().isEmpty()
                        ? "node " + Topology.ranges(crew.pending())
                        : "I/O while " + activity().label();
        stall.check(path(), awaited, reason -> {
            fail(reason);
            // A disk that hangs must not hang the ranks.
            if (phase != Phase.CLOSED && stall.expiredTwice()) {
                abandon();
                end();
            }
        });
    }

    void fail(String reason) {
        if (failure != null || finished) {
            return;
        }
        failure = reason;
        services.monitor().error(reason);
        if (!background.busy()) {
            close();
        }
    }

    /** Lets go of the file when the coordinator stops. It stands at its last commit. */
    void abandon() {
        background.afterwards(this::release);
    }

    Monitor.FileStatus status() {
        boolean waiting = phase == Phase.SURVEYING || (activity() == Phase.IDLE && ranks.waiting());
        return new Monitor.FileStatus(
                path(),
                opener != null && opener.request() instanceof Request.Open open
                        ? open.mode().name().toLowerCase(Locale.ROOT)
                        : "",
                collectives,
                commits,
                phase == Phase.IDLE && waiting ? "waiting" : activity().label(),
                stall.since().toString(),
                Topology.ranges(ranks.arrived()),
                waiting ? Topology.ranges(awaited()) : "",
                Topology.ranges(crew.writers()),
                rounds.lastPlan(),
                last);
    }

    void enter(Phase next) {
        phase = next;
        stall.restart();
    }

    /** The session can look at the next request, though values may still be moving. */
    void idle() {
        transfer = null;
        enter(Phase.IDLE);
    }

    BitSet writers() {
        return crew.writers();
    }

    Contents.Round round() {
        return file().contents().new Round(writers());
    }

    Rounds rounds() {
        return rounds;
    }

    /** Runs I/O on another thread. No request is served until it is done. */
    void offload(Blocking work, Runnable then) {
        offload(work, () -> {}, then);
    }

    private void answer(ToCoordinator.Submit submit, ToWorker.Answer answer) {
        ranks.served(submit.rank());
        services.post().toWorker(submit.rank(), answer);
    }

    void refuse(List<ToCoordinator.Submit> requests, String reason) {
        services.monitor().error(reason);
        requests.forEach(submit -> answer(submit, ToWorker.Answer.of(submit.id(), reason)));
        idle();
    }

    /** Holds a transfer back until no further one can join it. */
    void accepted(Transfer accepted) {
        movements.add(accepted, () -> new Movement(this, file(), services));
        accepted.requests.forEach(submit -> ranks.served(submit.rank()));
        idle();
    }

    void moved() {
        movements.takeOver(over -> {
            collectives += over.size();
            last = over.answer(lastMoved);
            lastMoved = System.nanoTime();
            stall.restart();
        });
    }

    private Phase activity() {
        return phase == Phase.IDLE && movements.underWay() ? Phase.MOVING : phase;
    }

    private void submit(ToCoordinator.Submit submit) {
        if (closed()) {
            services.post().toWorker(submit.rank(), ToWorker.Answer.tooLate(submit.id(), failure));
            return;
        }
        if (activity() == Phase.IDLE && !ranks.waiting()) {
            stall.restart();
        }
        ranks.add(submit);
        if (submit.request() instanceof Request.Open open && failure == null) {
            if (opener == null) {
                opener = submit;
                open(open);
            } else if (!opener.request().equals(open)) {
                fail("all ranks open the same files in the same order, but rank " + opener.rank() + " asks to "
                        + opener.request() + " and rank " + submit.rank() + " to " + open);
            }
        }
    }

    private void open(Request.Open request) {
        AtomicReference<ToNode.@Nullable Attach> invitation = new AtomicReference<>();
        offload(
                () -> {
                    HeldFile file = HeldFile.open(request, services, shared.cacheRoom());
                    held = file;
                    services.files()
                            .share(
                                    id,
                                    new OpenFile(file.storage(), file.catalog().base(), file.writing()));
                    invitation.set(services.topology().nodes() == 1 ? null : file.invitation(id));
                },
                () -> {
                    ToNode.Attach order = invitation.get();
                    if (order == null) {
                        idle();
                    } else {
                        crew.attach(order, shared.lost(), this::idle);
                    }
                });
    }

    private void advance() {
        if (advancing) {
            return;
        }
        advancing = true;
        try {
            while (phase == Phase.IDLE && failure == null && serveNext()) {
                stall.progress();
            }
        } finally {
            advancing = false;
        }
    }

    private boolean serveNext() {
        if (!movements.receptive()) {
            return movements.startDue(true);
        }
        ToCoordinator.Submit alone = ranks.nextAlone();
        List<ToCoordinator.Submit> requests = alone != null ? List.of(alone) : ranks.nextMeeting();
        boolean admitted = requests != null && movements.admits(requests);
        if (requests != null && !admitted) {
            movements.finishFirst();
        }
        if (movements.startDue(requests != null)) {
            return true;
        }
        if (requests == null || !admitted) {
            return false;
        }
        if (requests.isEmpty()) {
            throw new H5Exception("its ranks have ended without finishing it");
        }
        Request request = requests.get(0).request();
        if (request instanceof Request.Transfer) {
            Transfer next = new Transfer(this, file(), services, requests, stall.elapsed());
            transfer = next;
            phase = Phase.PLANNING;
            next.start(movements);
        } else if (request instanceof Request.Commit commit) {
            commit(requests, commit.last());
        } else {
            try {
                answer(
                        requests.get(0),
                        ToWorker.Answer.describing(
                                requests.get(0).id(),
                                request instanceof Request.Describe what ? file().describe(what.path()) : null));
            } catch (H5Exception e) {
                refuse(requests, H5Exception.describe(H5Exception.at(((Request.Describe) request).path(), e)));
            }
        }
        return true;
    }

    private void commit(List<ToCoordinator.Submit> requests, boolean closing) {
        HeldFile file = file();
        long started = System.nanoTime();
        // A commit that has become durable is acknowledged, whatever has failed meanwhile.
        Runnable durable = () -> {
            finished = closing;
            failure = closing ? null : failure;
            if (!closing) {
                requests.forEach(submit -> answer(submit, ToWorker.Answer.of(submit.id(), null)));
            }
        };
        Runnable then = closing ? this::close : this::idle;
        enter(Phase.COMMITTING);
        if (!file.writing()) {
            durable.run();
            then.run();
            return;
        }
        Contents.Round round = round();
        round.flush();
        rounds.run(
                round,
                Overlap.MUST_AGREE,
                flushed -> crew.force(() -> offload(
                        () -> file.catalog().commit(file.storage()),
                        () -> {
                            commits++;
                            services.monitor()
                                    .moved(Report.flushing(flushed.effort().storedBytes()), false);
                            services.monitor().commit(System.nanoTime() - started);
                            durable.run();
                        },
                        then)));
    }

    /** @param always runs if the work has succeeded, even if the file has failed meanwhile */
    private void offload(Blocking work, Runnable always, Runnable then) {
        background.run(work, fault -> {
            if (!closed()) {
                fault.ifPresentOrElse(this::noteFault, always);
            }
            if (failure == null) {
                then.run();
            } else {
                close();
            }
        });
    }

    /** That a commit's outcome is unknown matters more than whatever had failed before. */
    private void noteFault(String reason) {
        if (failure == null || reason.contains(Request.Commit.UNKNOWN_OUTCOME)) {
            failure = reason.startsWith(path() + ":") ? reason : path() + ": " + reason;
        }
        services.monitor().error(failure);
    }

    private void close() {
        if (phase != Phase.CLOSED) {
            enter(Phase.CLOSING);
        }
        crew.detach(() -> services.blocking().execute(() -> {
            release();
            resume(() -> {
                if (held != null) {
                    held.contents().close();
                }
                held = null;
                rounds.forget();
                transfer = null;
                end();
            });
        }));
    }

    private void release() {
        HeldFile file = held;
        try {
            services.files().close(id);
            if (file != null) {
                file.storage().close();
            }
        } catch (IOException | RuntimeException e) {
            LOG.warn("cannot close {}", Names.printable(path() + ": " + H5Exception.describe(e)));
        }
    }

    private void end() {
        String outcome = background.busy() && phase == Phase.COMMITTING
                ? failure + "; " + Request.Commit.UNKNOWN_OUTCOME
                : failure;
        phase = Phase.CLOSED;
        Stream.concat(movements.takeUnanswered().stream(), ranks.drain().stream())
                .forEach(submit -> services.post().toWorker(submit.rank(), ToWorker.Answer.of(submit.id(), outcome)));
        shared.closed().accept(id);
    }

    private void resume(Blocking step) {
        services.post().toCoordinator(new ToCoordinator.Resume(() -> guarded(step)));
    }

    private BitSet awaited() {
        return phase == Phase.SURVEYING && transfer != null ? transfer.surveying() : ranks.awaited();
    }

    private boolean alive(int aggregator) {
        return !shared.lost().get(services.topology().nodeOfAggregator(aggregator));
    }

    private HeldFile file() {
        return requireNonNull(held);
    }

    private String path() {
        return opener != null && opener.request() instanceof Request.Open open ? open.path() : "a file";
    }
}
