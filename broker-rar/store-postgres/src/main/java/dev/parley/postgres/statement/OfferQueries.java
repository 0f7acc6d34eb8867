package dev.parley.postgres.statement;

import static dev.parley.postgres.connection.Sql.Column.ints;
import static dev.parley.postgres.connection.Sql.Column.longs;
import static dev.parley.postgres.connection.Sql.Column.uuids;

import dev.parley.engine.listing.Listing;
import dev.parley.engine.listing.Lookup;
import dev.parley.engine.listing.RankRange;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Span;
import dev.parley.engine.store.Offer;
import dev.parley.engine.store.StoreViews;
import dev.parley.postgres.connection.Sql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Lists waiting messages in order of rank. Every message of a dialog is listed. */
public final class OfferQueries {

    private static final String OFFERS = "SELECT (dialog).*, (stored).* FROM parley.offers(?, ?, ?, ?, ?, ?)";
    private static final String LOOK_UP = "SELECT (dialog).*, (stored).* FROM parley.look_up(?, ?, ?, ?, ?, ?, ?, ?)";

    private OfferQueries() {}

    public static Sql.Work<List<Offer>> list(Listing listing, List<RankRange> ranges, int limit) {
        List<Object> arguments = new ArrayList<>(List.of(
                ints(listing.services(), id -> id),
                longs(ranges, RankRange::first),
                longs(ranges, RankRange::last),
                limit));
        Lookup lookup = listing.lookup();
        if (lookup == null) {
            Collections.addAll(arguments, ints(listing.contracts(), id -> id), listing.dialogsOnly());
        } else {
            Collections.addAll(
                    arguments,
                    longs(lookup.correlationKeys(), key -> key),
                    longs(lookup.idKeys(), key -> key),
                    uuids(lookup.places(), Span::handle),
                    longs(lookup.places(), Span::first));
        }
        return sql -> sql.list(
                row -> Offer.of(new StoreViews.Placed(Rows.dialog(row), MessageBox.QUEUE, Rows.message(row), 0)),
                lookup == null ? OFFERS : LOOK_UP,
                arguments.toArray());
    }
}
