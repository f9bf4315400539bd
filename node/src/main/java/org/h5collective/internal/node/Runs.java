package org.h5collective.internal.node;

import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The runs of a job, as one node sees them. The coordinator may speak of one before this node has begun it. */
final class Runs {
    private final NavigableMap<Integer, Run> known = new TreeMap<>();
    private @Nullable String broken;
    private boolean serving;

    synchronized Run get(int number) {
        if (serving) {
            known.headMap(number).clear();
        }
        Run run = known.computeIfAbsent(number, unused -> new Run());
        if (broken != null) {
            run.abort(broken);
        }
        return run;
    }

    synchronized void forget(int number) {
        known.remove(number);
    }

    /** This node will not make the runs itself, so only the latest matters. */
    synchronized void serve() {
        serving = true;
    }

    synchronized Optional<String> lastFailure() {
        return known.isEmpty() ? Optional.empty() : known.lastEntry().getValue().failure();
    }

    /** Fails all runs, now and later. Returns false if that had happened already. */
    synchronized boolean abort(String reason) {
        if (broken != null) {
            return false;
        }
        broken = reason;
        known.values().forEach(run -> run.abort(reason));
        return true;
    }
}
