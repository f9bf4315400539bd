package org.h5collective.internal.format.catalog;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.h5collective.data.Schema;
import org.h5collective.internal.format.io.Storage;
import org.h5collective.internal.format.structure.DataspaceMessage;
import org.h5collective.internal.format.structure.DatatypeMessage;
import org.h5collective.internal.format.structure.FillValueMessage;
import org.h5collective.internal.format.structure.FilterPipelineMessage;
import org.h5collective.internal.format.structure.LayoutMessage;
import org.h5collective.internal.format.structure.ObjectHeader;
import org.h5collective.internal.format.structure.Out;
import org.h5collective.model.Dims;
import org.jspecify.annotations.Nullable;

/** A dataset: its schema, where its values are, and the dimension scales on its axes. */
public final class Dataset extends Node {
    /** A scale on an axis of a dataset. */
    public record Attachment(Dataset dataset, int axis, Dataset scale) {}

    final BTree<Dims, Chunk> chunks;
    /** The scales of this dataset and, if it is a scale, its uses. */
    final Set<Attachment> attachments = new LinkedHashSet<>();
    /** The attributes that store the attachments. */
    final Map<String, Attribute> references = new LinkedHashMap<>();

    Schema schema;
    long data = Out.UNDEFINED;

    Dataset(Catalog catalog, Schema schema) {
        super(catalog);
        this.schema = schema;
        this.chunks = schema.chunks() == null
                ? catalog.noChunks
                : new BTree<>(
                        new ChunkFormat(schema.shape().axes(), schema.type().size()), catalog.space());
    }

    public Schema schema() {
        return schema;
    }

    /** Where contiguous values start; negative until some are written. */
    public long data() {
        return data;
    }

    /** Gives contiguous values a new place. The caller frees the old one. */
    public void moveData(long to) {
        data = to;
        touch();
    }

    public @Nullable Chunk chunk(Dims origin) {
        return chunks.get(origin);
    }

    public void forEachChunk(Consumer<Chunk> action) {
        chunks.forEach(action);
    }

    public void put(Chunk chunk) {
        requireNonNull(schema.chunks(), "a contiguous dataset has no index of its own");
        Chunk old = chunks.put(chunk);
        if (old != null) {
            free(old);
        }
        touch();
    }

    public void remove(Chunk chunk) {
        chunks.remove(chunk.origin());
        free(chunk);
        touch();
    }

    /** The bytes that the values take in the file. */
    public long storedBytes() {
        long[] total = {data == Out.UNDEFINED ? 0 : schema.bytes()};
        chunks.forEach(chunk -> total[0] += chunk.size());
        return total[0];
    }

    public List<Attachment> scales() {
        return attachments.stream()
                .filter(attachment -> attachment.dataset == this)
                .toList();
    }

    public List<Attachment> uses() {
        return attachments.stream()
                .filter(attachment -> attachment.scale == this)
                .toList();
    }

    @Override
    public String kind() {
        return "dataset";
    }

    @Override
    void describe(ObjectHeader.Builder header) {
        header.add(ObjectHeader.DATASPACE, new DataspaceMessage(schema.shape(), schema.maxShape(), false).encode());
        header.add(ObjectHeader.DATATYPE, DatatypeMessage.encode(schema.type()));
        header.add(ObjectHeader.FILL_VALUE, FillValueMessage.encode(schema));
        if (!schema.filters().isEmpty()) {
            header.add(ObjectHeader.FILTER_PIPELINE, FilterPipelineMessage.encode(schema));
        }
        header.add(
                ObjectHeader.LAYOUT,
                LayoutMessage.encode(
                        schema, schema.chunks() == null ? data : chunks.isEmpty() ? Out.UNDEFINED : chunks.address()));
    }

    @Override
    void place(Commit commit) {

        if (chunks.isEmpty()) {
            chunks.touchAll();
        } else {
            chunks.place(commit);
        }
    }

    @Override
    boolean audit(Storage storage, Audit audit) {
        if (data != Out.UNDEFINED) {
            audit.used(data, schema.bytes());
        }
        chunks.forEach(chunk -> audit.used(chunk.address(), chunk.size()));
        return chunks.audit(storage, audit);
    }

    @Override
    Map<String, Attribute> allAttributes() {
        forgetReferences();
        if (attachments.isEmpty()) {
            return attributes;
        }
        references.putAll(Scales.encode(this));
        Map<String, Attribute> all = new LinkedHashMap<>(attributes);
        all.putAll(references);
        return all;
    }

    @Override
    List<Dataset> referrers() {
        return attachments.isEmpty()
                ? List.of()
                : attachments.stream()
                        .map(link -> link.scale == this ? link.dataset : link.scale)
                        .toList();
    }

    @Override
    void destroy() {
        super.destroy();
        forgetReferences();
        List.copyOf(attachments).forEach(Scales::detach);
        if (data != Out.UNDEFINED) {
            catalog.space().free(data, schema.bytes());
        }
        chunks.forEach(this::free);
        chunks.touchAll();
    }

    private void forgetReferences() {
        if (!references.isEmpty()) {
            references.values().forEach(catalog.collections::release);
            references.clear();
        }
    }

    private void free(Chunk chunk) {
        catalog.space().free(chunk.address(), chunk.size());
    }
}
