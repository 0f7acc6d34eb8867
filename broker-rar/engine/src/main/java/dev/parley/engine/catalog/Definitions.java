package dev.parley.engine.catalog;

import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * What a catalog holds.
 *
 * @param nextId the id of the next object to be created
 * @param dropped the contracts, queues and services that are gone, but that stored dialogs may still refer to
 * @param declared what applied scripts last said, by object and option, so that an unchanged script undoes no later
 *     change
 */
public record Definitions(
        int nextId, List<Defined> objects, List<Defined> dropped, Switches switches, Map<String, String> declared) {

    /** A new broker. */
    public static final Definitions BUILT_IN =
            new Definitions(Catalog.FIRST_USER_ID, BuiltIn.OBJECTS, List.of(), Switches.DEFAULT, Map.of());

    public Definitions {
        objects = inOrder(objects);
        dropped = inOrder(dropped);
        declared = Map.copyOf(declared);
    }

    /** The objects of one kind, in the order of their ids. */
    public <T extends Defined> List<T> all(Class<T> kind) {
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

    static <T extends Defined> List<T> ofKind(List<Defined> objects, Class<T> kind) {
        return objects.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    // Built-in objects of different kinds share ids.
    private static List<Defined> inOrder(List<Defined> objects) {
        return objects.stream()
                .sorted(Comparator.comparingInt(Defined::id)
                        .thenComparing(object -> object.getClass().getName()))
                .toList();
    }
}
