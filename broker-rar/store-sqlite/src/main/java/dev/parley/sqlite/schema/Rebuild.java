package dev.parley.sqlite.schema;

import dev.parley.sqlite.connection.FreeSpace;
import dev.parley.sqlite.connection.Sql;
import java.sql.SQLException;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Rewrites a database that was made in format 1, so that it can {@linkplain FreeSpace shrink}. SQLite needs a map of the
 * pages for that, which only VACUUM can add. VACUUM is one transaction, so a crash or a failure changes nothing.
 */
public final class Rebuild {

    private static final Logger LOG = LoggerFactory.getLogger(Rebuild.class);

    private Rebuild() {}

    /** After a failure the store works as before, and its next start tries again. */
    public static void ifNeeded(Sql sql, String store, Consumer<String> progress) throws SQLException {
        if (FreeSpace.isEnabled(sql)) {
            return;
        }
        progress.accept("Rewriting %s once, so that it can give free space back.".formatted(store));
        // VACUUM's temporary copy is as large as the data, so it must not be in memory.
        sql.execute("PRAGMA temp_store = FILE");
        try {
            FreeSpace.enable(sql);
            sql.execute("VACUUM");
        } catch (SQLException e) {
            LOG.warn(
                    "{} cannot be rewritten, so its file will not shrink: {}. Before the next start, free the size of {}"
                            + " both in its directory and in the temporary one, which SQLITE_TMPDIR sets.",
                    store,
                    e.getMessage(),
                    Schema.FILE);
        }
        sql.execute("PRAGMA temp_store = MEMORY");
        try {
            sql.emptyLog();
        } catch (SQLException e) {
            LOG.debug("The log of {} stays as it is for now.", store, e);
        }
    }
}
