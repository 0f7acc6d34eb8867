package dev.parley.tsql.session;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.Definitions;
import dev.parley.engine.catalog.edit.Draft;
import dev.parley.engine.catalog.edit.NameSearch;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.node.Catalogs;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The definitions that a session has run and not yet stored. They share one draft, so each costs only its own work. */
public final class StagedDefinitions {
    private record Staged(Consumer<Draft> change, Draft.Mark before) {}

    private final Catalogs catalogs;
    private final List<Staged> staged = new ArrayList<>();

    /** The base with the staged changes. */
    private @Nullable Draft draft;

    private Catalog base;
    private @Nullable NameSearch names;

    /** Made from the draft when a statement first reads it. */
    private @Nullable Catalog catalog;

    StagedDefinitions(Catalogs catalogs) {
        this.catalogs = catalogs;
        base = catalogs.current();
    }

    int size() {
        return staged.size();
    }

    Catalog catalog() {
        if (staged.isEmpty()) {
            return catalogs.latest();
        }
        if (catalog == null) {
            catalog = new Catalog(base.version(), draft().finish(Map.of()));
        }
        return catalog;
    }

    /** As {@link NameSearch#catalogOf}. */
    public Catalog catalogOf(String name) {
        Draft current = draft();
        if (names == null) {
            names = new NameSearch(current);
        }
        return names.catalogOf(name);
    }

    public Optional<Queue> queue(QualifiedName name) {
        return staged.isEmpty()
                ? catalog().queues().find(name)
                : draft().queues().find(name);
    }

    /** Answers a question about the definitions as the session sees them. It must not change the draft. */
    public boolean test(Predicate<Draft> question) {
        return question.test(draft());
    }

    /** Makes a change whole, or throws and makes none of it. */
    void add(Consumer<Draft> change) {
        Draft changing = draft();
        Draft.Mark before = changing.mark();
        try {
            change.accept(changing);
        } catch (RuntimeException | Error e) {
            changing.rollBackTo(before);
            throw e;
        }
        staged.add(new Staged(change, before));
        catalog = null;
    }

    void keepFirst(int count) {
        if (count < staged.size()) {
            draft().rollBackTo(staged.get(count).before());
            staged.subList(count, staged.size()).clear();
            catalog = null;
        }
    }

    /** Stores all the changes or none. They are run again on top of whatever others have changed meanwhile. */
    void publish() {
        publish(place -> {});
    }

    /** As {@link #publish()}, but if a change is now refused, those before it are stored. */
    void publishUpToRefusal() {
        AtomicInteger refused = new AtomicInteger();
        try {
            publish(refused::set);
        } catch (BrokerException e) {
            keepFirst(refused.get());
            publishUpToRefusal();
            throw e;
        }
    }

    private void publish(IntConsumer refused) {
        if (!staged.isEmpty()) {
            catalogs.change(latest -> (latest.equals(base.definitions()) ? draft() : replayedOn(latest, refused))
                    .finish(latest.declared()));
        }
    }

    private Draft replayedOn(Definitions latest, IntConsumer refused) {
        Draft replayed = new Draft(latest);
        for (int place = 0; place < staged.size(); place++) {
            try {
                staged.get(place).change().accept(replayed);
            } catch (BrokerException e) {
                refused.accept(place);
                throw e;
            }
        }
        return replayed;
    }

    /** Follows the stored catalog until a change is staged. */
    private Draft draft() {
        if (draft == null || staged.isEmpty()) {
            Catalog latest = catalogs.latest();
            if (draft == null || base.version() != latest.version()) {
                draft = new Draft(latest.definitions());
                base = latest;
                names = null;
            }
        }
        return draft;
    }
}
