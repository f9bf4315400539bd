package org.h5collective.internal.format.catalog;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.h5collective.internal.format.structure.Out;
import org.jspecify.annotations.Nullable;

/** A node of a {@link BTree}: a leaf with entries, or a page of children. One with no address is yet to be written. */
final class Page<E> {
    final int level;
    final List<E> entries = new ArrayList<>();
    final List<Page<E>> children = new ArrayList<>();

    @Nullable
    Page<E> parent;

    @Nullable
    Page<E> left;

    @Nullable
    Page<E> right;

    long address = Out.UNDEFINED;

    Page(int level) {
        this.level = level;
    }

    int count() {
        return entries.size() + children.size();
    }

    E first() {
        return children.isEmpty() ? entries.get(0) : children.get(0).first();
    }

    E last() {
        return children.isEmpty()
                ? entries.get(entries.size() - 1)
                : children.get(children.size() - 1).last();
    }

    void adopt(int place, Page<E> child) {
        children.add(place, child);
        child.parent = this;
    }

    /** Joins the chain of this level, to the right of a page. */
    void follow(Page<E> before) {
        left = before;
        right = before.right;
        before.right = this;
        if (right != null) {
            right.left = this;
        }
    }

    void leaveChain() {
        if (left != null) {
            left.right = right;
        }
        if (right != null) {
            right.left = left;
        }
    }

    /** Visits this page and all below it, in order. */
    void walk(Consumer<Page<E>> visitor) {
        visitor.accept(this);
        children.forEach(child -> child.walk(visitor));
    }
}
