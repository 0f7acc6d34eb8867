package dev.parley.engine.message;

import static java.util.Objects.requireNonNull;

import dev.parley.Validation;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.object.MessageType;
import dev.parley.engine.catalog.object.SchemaCollection;
import dev.parley.engine.error.ErrorNumber;
import dev.parley.engine.xml.FragmentCheck;
import dev.parley.engine.xml.Rejection;
import dev.parley.engine.xml.SchemaSet;
import java.nio.charset.Charset;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Checks bodies against their message types. One per broker; thread-safe; keeps nothing on threads. */
public final class BodyValidation {

    private final Checks wellFormed = new Checks("", null);
    private final Map<Integer, Checks> byCollection = new ConcurrentHashMap<>();

    /**
     * Checks one body, which is left as it is.
     *
     * @param recorded the charset that its sender recorded, which holds whatever its XML declaration says
     */
    public Optional<Rejection> check(Catalog catalog, MessageType type, byte[] body, @Nullable Charset recorded) {
        if (body.length == 0) {
            return type.validation() == Validation.VALID_XML
                    ? Optional.of(new Rejection(
                            ErrorNumber.VALIDATION_FAILED, "There is no body, and the schema demands one."))
                    : Optional.empty();
        }
        return switch (type.validation()) {
            case NONE -> Optional.empty();
            case EMPTY ->
                Optional.of(new Rejection(
                        ErrorNumber.BODY_NOT_ALLOWED,
                        "The validation is EMPTY, but there is a body of " + body.length + " bytes."));
            case WELL_FORMED_XML -> wellFormed.check(body, recorded);
            case VALID_XML ->
                checksOf(catalog.schemaCollections().get(requireNonNull(type.schemaCollection())))
                        .check(body, recorded);
        };
    }

    public void forgetDropped(Catalog catalog) {
        byCollection.keySet().removeIf(id -> catalog.hasDropped(catalog.schemaCollections(), id));
    }

    private Checks checksOf(SchemaCollection collection) {
        Checks checks = byCollection.get(collection.id());
        if (checks == null || !checks.source.equals(collection.source())) {
            checks = new Checks(collection.source(), SchemaSet.compile(collection.name(), collection.source()));
            byCollection.put(collection.id(), checks);
        }
        return checks;
    }

    /** Idle parsers for one schema: making a parser costs far more than checking a small body. */
    private static final class Checks {

        private static final int MAX_IDLE = 16;

        /**
         * A parser keeps every name that it has seen and its largest buffer, so it is discarded after this many bytes.
         */
        private static final int LIFETIME_BYTES = 1 << 20;

        private final BlockingQueue<FragmentCheck> idle = new ArrayBlockingQueue<>(MAX_IDLE);
        private final String source;
        private final SchemaSet.@Nullable Compiled schema;

        Checks(String source, SchemaSet.@Nullable Compiled schema) {
            this.source = source;
            this.schema = schema;
        }

        Optional<Rejection> check(byte[] body, @Nullable Charset recorded) {
            FragmentCheck check = Objects.requireNonNullElseGet(idle.poll(), () -> new FragmentCheck(schema));
            Optional<Rejection> rejection = check.check(body, recorded);
            if (check.bytesRead() < LIFETIME_BYTES) {
                idle.offer(check);
            }
            return rejection;
        }
    }
}
