package dev.parley.engine.remote.endpoint;

import dev.parley.engine.model.Handles;
import dev.parley.engine.store.StoreUnreachableException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Divides the transport's work into transactions. */
public final class Batches {
    private static final Logger LOG = LoggerFactory.getLogger(Batches.class);

    private Batches() {}

    /**
     * Commits the work in order, with at most {@code dialogs} dialogs in a batch. A dialog whose work fails holds up no
     * other.
     */
    public static <T> void each(List<T> work, Function<T, UUID> dialog, int dialogs, Consumer<List<T>> commit) {
        Map<UUID, List<T>> byDialog = new LinkedHashMap<>();
        work.forEach(item -> byDialog.computeIfAbsent(dialog.apply(item), unused -> new ArrayList<>())
                .add(item));
        List<Map.Entry<UUID, List<T>>> all = List.copyOf(byDialog.entrySet());
        for (int from = 0; from < all.size(); from += dialogs) {
            attempt(all.subList(from, Math.min(all.size(), from + dialogs)), commit);
        }
    }

    private static <T> void attempt(List<Map.Entry<UUID, List<T>>> batch, Consumer<List<T>> commit) {
        try {
            commit.accept(
                    batch.stream().flatMap(entry -> entry.getValue().stream()).toList());
        } catch (StoreUnreachableException e) {
            throw e;
        } catch (RuntimeException | OutOfMemoryError e) {
            if (batch.size() > 1) {
                batch.forEach(entry -> attempt(List.of(entry), commit));
            } else {
                LOG.warn(
                        "The transmission of dialog {} has failed, and is retried. Nothing is lost.",
                        Handles.opposite(batch.get(0).getKey()),
                        e);
            }
        }
    }
}
