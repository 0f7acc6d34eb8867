package dev.parley.engine.catalog.edit;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.Definitions;
import dev.parley.engine.catalog.object.CatalogObject;
import dev.parley.engine.catalog.object.Contract;
import dev.parley.engine.catalog.object.MessageType;
import dev.parley.engine.catalog.object.Securable;
import dev.parley.engine.catalog.object.Service;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds the objects of a {@link Draft} by name, whatever their kind and schema, as a script's IF EXISTS asks for them. */
public final class NameSearch {
    private final Draft draft;
    private final List<Lookup<String, ?>> byName;
    private final List<Lookup<String, ?>> bySchema;

    /** It follows the draft's later changes. */
    public NameSearch(Draft draft) {
        this.draft = draft;
        byName = List.of(
                by(draft.schemaCollections(), collection -> collection.name().name()),
                by(draft.messageTypes(), MessageType::name),
                by(draft.contracts(), Contract::name),
                by(draft.queues(), queue -> queue.name().name()),
                by(draft.services(), Service::name),
                by(draft.priorities(), priority -> priority.name().text()),
                by(draft.notifications(), notification -> notification.name().text()),
                by(draft.routing().routes(), route -> route.name().text()),
                by(draft.routing().bindings(), binding -> binding.name().text()));
        bySchema = List.of(
                by(draft.queues(), queue -> queue.name().schema()),
                by(draft.schemaCollections(), collection -> collection.name().schema()));
    }

    /**
     * A small catalog with every object that has this name, apart from case and trailing spaces. It also has their owners
     * and permissions, the principals, and the first objects of each schema, whose order numbers the schemas.
     */
    public Catalog catalogOf(String name) {
        Set<CatalogObject> objects = new HashSet<>();
        byName.forEach(lookup -> lookup.all(folded(name)).forEach(objects::add));
        objects.addAll(
                objects.stream().map(Securable::of).flatMap(draft.grants()::on).toList());
        bySchema.forEach(lookup -> lookup.firstOfEach().forEach(objects::add));
        draft.principals().objects().forEach(objects::add);
        Draft.Mark now = draft.mark();
        return new Catalog(0, new Definitions(now.nextId(), List.copyOf(objects), List.of(), now.options(), Map.of()));
    }

    private static <T extends CatalogObject> Lookup<String, T> by(DraftIndex<?, T> index, Function<T, String> name) {
        return index.lookup(object -> Stream.of(folded(name.apply(object))));
    }

    private static String folded(String name) {
        return name.stripTrailing().toLowerCase(Locale.ROOT);
    }
}
