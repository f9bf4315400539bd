package org.h5collective.internal.channel;

import com.fasterxml.jackson.databind.ObjectReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.h5collective.internal.memory.Direction;
import org.h5collective.internal.protocol.Domain;
import org.h5collective.internal.protocol.Offers;
import org.h5collective.internal.tiling.RunSink;
import org.h5collective.internal.tiling.Tiling;
import org.h5collective.model.Datatype;
import org.h5collective.model.H5Exception;

/**
 * What an aggregator asks of one node for one domain. The node answers with the runs of all pieces; then the values
 * flow, in the same order, and a read ends with the node's word that they have arrived.
 */
record Order(boolean reading, List<View> views, List<Piece> pieces) {
    private static final int PIECE_BYTES = 36;
    private static final ObjectReader VIEW = Cbor.MAPPER.readerFor(View.class);

    /** What a rank needs to know of a dataset. */
    record View(Datatype type, Tiling tiling) {}

    record Piece(int view, long tile, Domain.Source source) {}

    void send(Conduit conduit) throws IOException {
        conduit.putInt(reading ? 1 : 0);
        conduit.putInt(views.size());
        for (View view : views) {
            conduit.putBytes(Cbor.MAPPER.writeValueAsBytes(view));
        }
        conduit.putInt(pieces.size());
        for (Piece piece : pieces) {
            conduit.room(PIECE_BYTES)
                    .putInt(piece.view)
                    .putLong(piece.tile)
                    .putInt(piece.source.rank())
                    .putLong(piece.source.request())
                    .putInt(piece.source.claim())
                    .putLong(piece.source.firstRow());
        }
        conduit.flush();
    }

    static Order receive(Conduit conduit) throws IOException {
        Order order = new Order(conduit.getInt() == 1, new ArrayList<>(), new ArrayList<>());
        for (int count = conduit.getCount(PIECE_BYTES); count > 0; count--) {
            order.views.add(VIEW.readValue(conduit.getBytes()));
        }
        for (int count = conduit.getCount(PIECE_BYTES); count > 0; count--) {
            ByteBuffer in = conduit.need(PIECE_BYTES);
            order.pieces.add(new Piece(
                    in.getInt(),
                    in.getLong(),
                    new Domain.Source(in.getInt(), in.getLong(), in.getInt(), in.getLong())));
        }
        return order;
    }

    /** Carries out the order on the ranks' node. */
    void serve(Conduit conduit, Offers offers) throws IOException {
        long[] counts = new long[pieces.size()];
        for (int i = 0; i < counts.length; i++) {
            visit(pieces.get(i), offers, conduit.descriptors);
            conduit.putOk();
            counts[i] = conduit.descriptors.send(conduit);
        }
        if (reading) {
            conduit.flush();
        }
        for (int i = 0; i < counts.length; i++) {
            Piece piece = pieces.get(i);
            try {
                visit(
                        piece,
                        offers,
                        new Flow(
                                conduit,
                                views.get(piece.view).type,
                                counts[i],
                                reading ? Direction.SCATTER : Direction.GATHER));
            } catch (H5Exception e) {
                throw reading
                        ? H5Exception.at(
                                "rank " + piece.source.rank() + ", "
                                        + offers.of(piece.source).path(piece.source.claim()),
                                e)
                        : e;
            }
        }
        if (reading) {
            conduit.putOk();
        }
        conduit.flush();
    }

    private void visit(Piece piece, Offers offers, RunSink sink) {
        View view = views.get(piece.view);
        offers.of(piece.source).visit(piece.source, view.type, view.tiling, piece.tile, sink);
    }
}
