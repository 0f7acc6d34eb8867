package dev.parley.engine.catalog;

import dev.parley.engine.catalog.object.CatalogObject;
import dev.parley.engine.catalog.object.Contract;
import dev.parley.engine.catalog.object.DatabaseOptions;
import dev.parley.engine.catalog.object.MessageType;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.catalog.object.SchemaCollection;
import dev.parley.engine.catalog.object.Service;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What a catalog holds.
 *
 * @param nextId the id of the next object to be created
 * @param dropped the contracts, queues and services that are gone, but that stored dialogs may still refer to
 * @param declared the value that applied scripts last gave each option of each object, so that running an unchanged
 *     script again does not undo a later ALTER
 */
public record Definitions(
        int nextId,
        List<CatalogObject> objects,
        List<CatalogObject> dropped,
        DatabaseOptions options,
        Map<String, String> declared) {

    /** The definitions of a new broker. */
    public static final Definitions BUILT_IN =
            new Definitions(CatalogObject.FIRST_USER_ID, BuiltIn.OBJECTS, List.of(), DatabaseOptions.DEFAULT, Map.of());

    public Definitions {
        objects = inOrder(objects);
        dropped = inOrder(dropped);
        // The keys differ only in their digits, and so would collide in the table of Map.copyOf.
        declared = Collections.unmodifiableMap(new HashMap<>(declared));
    }

    /** The objects of one kind, in the order of their ids. */
    public <T extends CatalogObject> List<T> all(Class<T> kind) {
        return ofKind(objects, kind);
    }

    public List<SchemaCollection> schemaCollections() {
        return all(SchemaCollection.class);
    }

    public List<MessageType> messageTypes() {
        return all(MessageType.class);
    }

    public List<Contract> contracts() {
        return all(Contract.class);
    }

    public List<Queue> queues() {
        return all(Queue.class);
    }

    public List<Service> services() {
        return all(Service.class);
    }

    public static <T extends CatalogObject> List<T> ofKind(List<CatalogObject> objects, Class<T> kind) {
        return objects.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    // Sorts by id and then by class, as built-in objects of different kinds share ids.
    private static List<CatalogObject> inOrder(List<CatalogObject> objects) {
        return objects.stream()
                .sorted(Comparator.comparingInt(CatalogObject::id)
                        .thenComparing(object -> object.getClass().getName()))
                .toList();
    }
}
