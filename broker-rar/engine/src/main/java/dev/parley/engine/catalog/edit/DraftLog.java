package dev.parley.engine.catalog.edit;

import dev.parley.engine.catalog.object.CatalogObject;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The steps that have changed a {@link Draft}, in order, each with the way to undo it. */
final class DraftLog {
    /** A new object has no {@code before}, and a removed one no {@code after}. */
    record Step(@Nullable CatalogObject before, @Nullable CatalogObject after, Runnable undo) {}

    private final List<Step> steps = new ArrayList<>();

    void add(@Nullable CatalogObject before, @Nullable CatalogObject after, Runnable undo) {
        steps.add(new Step(before, after, undo));
    }

    int size() {
        return steps.size();
    }

    List<Step> since(int size) {
        return List.copyOf(steps.subList(size, steps.size()));
    }

    void undoTo(int size) {
        while (steps.size() > size) {
            steps.remove(steps.size() - 1).undo().run();
        }
    }
}
