package org.h5collective.internal.coordinator;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.h5collective.internal.format.catalog.Dataset;
import org.h5collective.internal.plan.Planner;
import org.h5collective.internal.protocol.Claim;
import org.h5collective.internal.protocol.Domain;
import org.h5collective.internal.protocol.Request;
import org.h5collective.internal.protocol.ToCoordinator;
import org.h5collective.internal.protocol.ToWorker;
import org.h5collective.internal.settle.Settlement;
import org.h5collective.internal.settle.Share;
import org.h5collective.internal.tiling.Analysis;
import org.h5collective.internal.tiling.Block;
import org.h5collective.internal.tiling.Footprint;
import org.h5collective.internal.tiling.Tiling;
import org.h5collective.model.Dims;
import org.h5collective.model.H5Exception;
import org.h5collective.model.Overlap;
import org.h5collective.model.Report;
import org.jspecify.annotations.Nullable;

/** One collective, or one rank's independent call: settled and located, and then accepted or refused. */
final class Transfer {
    final List<ToCoordinator.Submit> requests;
    final Map<Dataset, Part> parts = new LinkedHashMap<>();
    final long waitNanos;
    final long started = System.nanoTime();
    Overlap overlap = Overlap.MUST_AGREE;

    private final FileSession session;
    private final HeldFile file;
    private final Services services;

    private final Settlement settlement;

    private final List<long[]> firstRows = new ArrayList<>();

    /** For each rank that is being surveyed, what takes each of its footprints. */
    private final Map<Integer, List<Consumer<Footprint>>> surveys = new TreeMap<>();

    private final NavigableMap<Integer, String> refusals = new TreeMap<>();
    /** The claims on one dataset, and the tiles that each touches. */
    record Part(Settlement.Use use, Tiling tiling, Planner.Piece[] pieces) {
        long values() {
            long values = 0;
            for (Share share : use.shares()) {
                values += share.claim().values();
            }
            return values;
        }

        long bytes() {
            return values() * use.dataset().schema().type().size();
        }

        boolean appends() {
            for (Share share : use.shares()) {
                Claim.Rows rows = share.claim().rows();
                if (share.claim().values() != (rows == null ? 0 : rows.values())) {
                    return false;
                }
            }
            return true;
        }
    }

    Transfer(
            FileSession session,
            HeldFile file,
            Services services,
            List<ToCoordinator.Submit> requests,
            long waitNanos) {
        this.session = session;
        this.file = file;
        this.services = services;
        this.requests = requests;
        this.waitNanos = waitNanos;
        this.settlement = new Settlement(file.catalog(), file.guesses());
    }

    /** Settles the transfer. If it must wait for values that are yet to move, it changes nothing and those go first. */
    void start(Movements before) {
        Map<Integer, List<ToWorker.Question>> questions = new HashMap<>();
        try {
            requests.forEach(this::admit);
            Analysis analysis = new Analysis();
            settlement.apply().forEach(use -> locate(use, analysis, questions));
        } catch (H5Exception e) {
            refuse(H5Exception.describe(e));
            return;
        }
        if (!before.fits(this)) {
            settlement.undo();
            before.finishFirst();
            session.idle();
            return;
        }
        if (surveys.isEmpty()) {
            accept();
            return;
        }
        session.enter(Phase.SURVEYING);
        for (ToCoordinator.Submit submit : requests) {
            List<ToWorker.Question> asked = questions.get(submit.rank());
            if (asked != null) {
                services.post().toWorker(submit.rank(), new ToWorker.Survey(submit.file(), submit.id(), asked));
            }
        }
    }

    BitSet surveying() {
        return surveys.keySet().stream().collect(BitSet::new, BitSet::set, BitSet::or);
    }

    void surveyed(ToCoordinator.Surveyed answer) {
        List<Consumer<Footprint>> takers = requireNonNull(surveys.remove(answer.rank()));
        if (answer.refusal() != null) {
            refusals.put(answer.rank(), answer.refusal());
        }
        for (int i = 0; i < answer.footprints().size(); i++) {
            takers.get(i).accept(answer.footprints().get(i));
        }
        if (surveys.isEmpty() && refusals.isEmpty()) {
            accept();
        } else if (surveys.isEmpty()) {
            refuse(refusals.firstEntry().getValue());
        }
    }

    boolean changes() {
        return requests.stream()
                .anyMatch(submit ->
                        !((Request.Transfer) submit.request()).changes().isEmpty());
    }

    Map<Dataset, Dims> shrunk() {
        return settlement.shrunk();
    }

    void answer(@Nullable String failure, Report report) {
        for (int i = 0; i < requests.size(); i++) {
            services.post()
                    .toWorker(
                            requests.get(i).rank(),
                            new ToWorker.Answer(requests.get(i).id(), failure, firstRows.get(i), report, null));
        }
    }

    private void admit(ToCoordinator.Submit submit) {
        Request.Transfer transfer = (Request.Transfer) submit.request();
        if (transfer.refusal() != null) {
            throw new H5Exception(transfer.refusal());
        }
        if (!file.writing()
                && (!transfer.changes().isEmpty() || transfer.claims().stream().anyMatch(claim -> !claim.read()))) {
            throw new H5Exception(
                    "rank " + submit.rank() + " changes a file that is open for reading; open it with update");
        }
        overlap = transfer.overlap() == Overlap.HIGHEST_RANK_WINS ? transfer.overlap() : overlap;
        firstRows.add(settlement.add(submit.rank(), submit.id(), transfer));
    }

    /** Finds the footprints of compact claims, and asks the workers for the rest. */
    private void locate(Settlement.Use use, Analysis analysis, Map<Integer, List<ToWorker.Question>> questions) {
        Share share = use.shares().get(0);
        try {
            Part part = new Part(
                    use,
                    file.contents().tiling(use.dataset().schema()),
                    new Planner.Piece[use.shares().size()]);
            parts.put(use.dataset(), part);
            for (int i = 0; i < part.pieces.length; i++) {
                share = use.shares().get(i);
                int place = i;
                Domain.Source source = share.source();
                Consumer<Footprint> taker = footprint -> part.pieces[place] = new Planner.Piece(source, footprint);
                List<Block> blocks = share.claim().blocks();
                if (blocks != null) {
                    taker.accept(analysis.place(blocks, part.tiling, source.firstRow())
                            .footprint());
                } else {
                    questions
                            .computeIfAbsent(share.rank(), rank -> new ArrayList<>())
                            .add(new ToWorker.Question(share.number(), part.tiling, source.firstRow()));
                    surveys.computeIfAbsent(share.rank(), rank -> new ArrayList<>())
                            .add(taker);
                }
            }
        } catch (H5Exception e) {
            throw share.refusal(H5Exception.describe(e));
        }
    }

    private void refuse(String reason) {
        settlement.undo();
        session.refuse(requests, reason);
    }

    private void accept() {
        settlement.keep();
        session.accepted(this);
    }
}
