package org.h5collective.internal.settle;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.h5collective.data.DatasetSpec;
import org.h5collective.internal.protocol.Change;

/** The changes that all ranks ask for in one collective, each once. */
final class Statements {
    private record Subject(Class<?> kind, String path, Object detail) {}

    final Map<String, Declaration> declarations = new LinkedHashMap<>();
    private final Map<Subject, Said<Change>> others = new LinkedHashMap<>();

    void add(int rank, Change change) {
        if (change instanceof Change.Declare declare) {
            Said<DatasetSpec> word = new Said<>(rank, declare.spec());
            declarations
                    .computeIfAbsent(declare.path(), path -> new Declaration(path, word))
                    .add(word);
            return;
        }
        Object detail = change instanceof Change.SetAttribute set
                ? set.name()
                : change instanceof Change.AttachScale ? change : "";
        Said<Change> known =
                others.putIfAbsent(new Subject(change.getClass(), change.path(), detail), new Said<>(rank, change));
        if (known != null && !known.what().equals(change)) {
            String subject = change instanceof Change.SetAttribute
                    ? "the attribute " + detail
                    : change instanceof Change.Resize ? "the new shape" : "what it is";
            throw new Said<>(known.rank(), content(known.what()))
                    .against(new Said<>(rank, content(change)), change.path(), subject);
        }
    }

    <C extends Change> void each(Class<C> kind, Consumer<C> action) {
        for (Said<Change> said : others.values()) {
            if (kind.isInstance(said.what())) {
                said.at(said.what().path(), () -> action.accept(kind.cast(said.what())));
            }
        }
    }

    private static Object content(Change change) {
        if (change instanceof Change.SetAttribute set) {
            return set.value() == null
                    ? "no value"
                    : set.value() + " (" + set.value().type() + ")";
        }
        return change instanceof Change.Resize resize
                ? resize.shape()
                : change instanceof Change.MakeLink link ? "a link to " + link.target() : change;
    }
}
