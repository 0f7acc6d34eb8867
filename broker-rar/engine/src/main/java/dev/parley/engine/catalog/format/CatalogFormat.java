package dev.parley.engine.catalog.format;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.Definitions;
import dev.parley.engine.store.StoredCatalog;
import java.io.IOException;
import java.io.StringReader;
import java.util.Properties;

/**
 * The stored form of a catalog: sorted properties in printable ASCII, keyed {@code kind.id.attribute}.
 *
 * <p>The format is released. A later version may add keys, which this one ignores. If they must not be ignored, it
 * raises {@code format}. Built-in objects are not stored.
 */
public final class CatalogFormat {

    static final int FORMAT = 1;

    private CatalogFormat() {}

    /** Equal definitions give equal text. */
    public static String write(Definitions definitions) {
        return new CatalogWriter().write(definitions);
    }

    /**
     * Reads what {@link #write} wrote. Each kind of object comes in the order of its ids.
     *
     * @throws BrokerException if the text is damaged or in a newer format
     */
    public static Definitions read(String text) {
        try {
            Properties stored = new Properties();
            stored.load(new StringReader(text));
            return new CatalogReader(stored).read();
        } catch (IOException | IllegalArgumentException | IllegalStateException e) {
            throw damaged(e);
        } catch (BrokerException e) {
            // An object's constructor words its errors for the author of a statement. Here they mean damage.
            throw e.errorNumber() == BrokerException.CONFIGURATION ? e : damaged(e);
        }
    }

    /**
     * Parses an enum constant. Later releases add keywords, so a well-formed unknown one asks for an upgrade and is not
     * reported as damage.
     */
    static <E extends Enum<E>> E keyword(Class<E> type, String word) {
        try {
            return Enum.valueOf(type, word);
        } catch (IllegalArgumentException unknown) {
            if (!word.matches("[A-Z][A-Z0-9_]*")) {
                throw unknown;
            }
            throw new BrokerException(
                    BrokerException.CONFIGURATION,
                    "The stored catalog was written by a newer release: this Parley does not know the keyword " + word
                            + ". Upgrade this server.",
                    unknown);
        }
    }

    public static BrokerException damaged(Exception cause) {
        return new BrokerException(
                BrokerException.STORE_FAILED,
                "The stored catalog is damaged (" + cause.getMessage() + "). Restore the store from a backup.",
                cause);
    }

    /** Version 0 has no text. */
    public static Definitions read(StoredCatalog stored) {
        return stored.version() == 0 ? Definitions.BUILT_IN : read(stored.text());
    }
}
