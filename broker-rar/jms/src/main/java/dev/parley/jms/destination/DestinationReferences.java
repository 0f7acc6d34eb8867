package dev.parley.jms.destination;

import jakarta.jms.Destination;
import java.util.Hashtable;
import java.util.Set;
import javax.naming.Context;
import javax.naming.Name;
import javax.naming.Reference;
import javax.naming.StringRefAddr;
import javax.naming.spi.ObjectFactory;
import org.jspecify.annotations.Nullable;

/** Converts between a destination and its JNDI reference. Stored references name this class, so it cannot move. */
public final class DestinationReferences implements ObjectFactory {
    private static final String NAME = "name";

    /** A reference comes from outside, so it can make only these. */
    private static final Set<String> CLASSES = Set.of("dev.parley.jms.ParleyQueue", "dev.parley.jms.ParleyTopic");

    public static Reference to(Class<? extends Destination> type, String name) {
        return new Reference(
                type.getName(), new StringRefAddr(NAME, name), DestinationReferences.class.getName(), null);
    }

    @Override
    public @Nullable Object getObjectInstance(
            @Nullable Object object,
            @Nullable Name name,
            @Nullable Context context,
            @Nullable Hashtable<?, ?> environment)
            throws ReflectiveOperationException {
        if (object instanceof Reference reference
                && CLASSES.contains(reference.getClassName())
                && reference.get(NAME) instanceof StringRefAddr address
                && address.getContent() instanceof String text) {
            return Class.forName(reference.getClassName())
                    .getConstructor(String.class)
                    .newInstance(text);
        }
        return null;
    }
}
