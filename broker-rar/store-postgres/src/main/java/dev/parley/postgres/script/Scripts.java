package dev.parley.postgres.script;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.mailbox.Mailbox;
import dev.parley.engine.model.PlainMessage;
import dev.parley.engine.store.StoreStatistics;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the store's SQL files, and fills in their placeholders. They are written for a schema named {@code parley}. */
public final class Scripts {

    /** An object that a script creates. */
    public record Part(String kind, String name) {

        @Override
        public String toString() {
            return kind + " " + name;
        }
    }

    /** The most bytes that travel in one row. A larger body is fetched in slices. */
    public static final int SLICE = 1 << 20;

    /** PostgreSQL sends and dumps a row as hexadecimal text, which must stay under 1 GiB. */
    public static final int LARGEST_BODY = 500 << 20;

    private static final Pattern CREATED =
            Pattern.compile("(?m)^CREATE (?:UNIQUE )?(TABLE|VIEW|SEQUENCE|TYPE|INDEX|FUNCTION) (?:parley\\.)?(\\w+)");

    // Queue tables change constantly, so vacuum starts mainly by the number of dead rows and not by their share.
    // Truncation is off, as it would take an exclusive lock.
    private static final String AUTOVACUUM =
            "autovacuum_vacuum_scale_factor = 0.01, autovacuum_vacuum_threshold = 5000,"
                    + " autovacuum_vacuum_cost_delay = 0, vacuum_index_cleanup = on, vacuum_truncate = false";

    // The options of each function. Plans are made once, often on empty tables, and must still be good when those are
    // full.
    private static final String FUNCTION = "LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan"
            + " SET enable_seqscan = off SET enable_bitmapscan = off SET enable_sort = off SET jit = off";

    private static final String CHECK_SETTINGS =
            "IF current_setting('transaction_isolation') <> 'read committed' OR current_setting('synchronous_commit') IN ('off', 'local')"
                    + " THEN PERFORM parley.enforce_settings(); END IF;";

    // For a loop over "stored". The variable "bytes" starts as null, so that the first message always fits.
    // A large body is left for Bodies to fetch, and one beyond "loaded_bytes" stays in the store.
    private static final String KEEP_TO_BUDGET = "body_size := octet_length(stored.body);"
            + " EXIT WHEN bytes + body_size + octet_length(stored.envelope) > most_bytes;"
            + " bytes := coalesce(bytes, 0) + body_size + octet_length(stored.envelope);"
            + " IF bytes > loaded_bytes OR body_size > " + SLICE + " THEN stored.body := NULL; END IF;";

    // A query up to its WHERE: each message "m" without its body, and its dialog, unless that has ended.
    private static final String OFFER =
            "d, m.rank, ROW(m.sequence, m.kind, m.type, m.validation, m.enqueued_at, m.rank,"
                    + " m.failures, m.failed_at, NULL, m.deliveries, 0, m.envelope, '')::parley.stored_message AS l"
                    + " FROM parley.message m, LATERAL (SELECT e AS d FROM parley.dialog e"
                    + " WHERE e.handle = m.handle AND e.state IS DISTINCT FROM 'DISCONNECTED_OUTBOUND' LIMIT 1) one";

    // A column for a query of requests "r": the size of those before each.
    private static final String BYTES_BEFORE =
            "coalesce(sum(coalesce(octet_length(r.body), 0) + coalesce(octet_length(r.headers::text), 0))"
                    + " OVER (ORDER BY r.id ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS bytes_before";

    private Scripts() {}

    public static List<Part> createdBy(String script) {
        return CREATED.matcher(script)
                .results()
                .map(created -> new Part(created.group(1).toLowerCase(Locale.ROOT), created.group(2)))
                .toList();
    }

    public static String read(String... files) {
        return fill(Stream.of(files).map(Scripts::resource).collect(Collectors.joining("\n")));
    }

    static String fill(String script) {
        return script.replace("{tables-2.sql}", resource("tables-2.sql"))
                .replace("{plain contract}", String.valueOf(PlainMessage.CONTRACT))
                .replace("{drop rows of empty groups}", TableFunctions.droppingRowsOfEmptyGroups())
                .replace("{format}", String.valueOf(Schema.FORMAT))
                .replace("{autovacuum}", AUTOVACUUM)
                .replace("{function}", FUNCTION)
                .replace("{check settings}", CHECK_SETTINGS)
                .replace("{keep to budget}", KEEP_TO_BUDGET)
                .replace("{offer}", OFFER)
                .replace("{small body}", "CASE WHEN octet_length(r.body) <= " + SLICE + " THEN r.body END")
                .replace("{bytes before}", BYTES_BEFORE)
                .replace("{min uuid}", "'00000000-0000-0000-0000-000000000000'::uuid")
                .replace("{max uuid}", "'ffffffff-ffff-ffff-ffff-ffffffffffff'::uuid")
                .replace(
                        "{shared groups}",
                        "BETWEEN '4a4d5347-0000-0000-0000-000000000000' AND '4a4d5347-ffff-ffff-ffff-ffffffffffff'")
                .replace("{remote service}", String.valueOf(Catalog.REMOTE_SERVICE_ID))
                .replace("{first mailbox}", String.valueOf(Mailbox.FIRST_ID))
                .replace("{label}", "CASE sequence WHEN -1 THEN '" + StoreStatistics.FAR_ERROR + "' ELSE kind END")
                .replace("{size}", "octet_length(envelope) + octet_length(body)")
                .replace("{max bigint}", String.valueOf(Long.MAX_VALUE));
    }

    private static String resource(String file) {
        try (InputStream in = requireNonNull(Scripts.class.getResourceAsStream(file), file)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
