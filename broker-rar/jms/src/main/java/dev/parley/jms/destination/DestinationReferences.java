package dev.parley.jms.destination;

import dev.parley.jms.ParleyQueue;
import dev.parley.jms.ParleyTopic;
import jakarta.jms.Destination;
import java.util.Hashtable;
import javax.naming.Context;
import javax.naming.Name;
import javax.naming.Reference;
import javax.naming.StringRefAddr;
import javax.naming.spi.ObjectFactory;
import org.jspecify.annotations.Nullable;

/** Makes the JNDI reference to a destination, and the destination from it. */
public final class DestinationReferences implements ObjectFactory {
    private static final String NAME = "name";

    public static Reference to(Class<? extends Destination> type, String name) {
        return new Reference(
                type.getName(), new StringRefAddr(NAME, name), DestinationReferences.class.getName(), null);
    }

    @Override
    public @Nullable Object getObjectInstance(
            @Nullable Object object,
            @Nullable Name name,
            @Nullable Context context,
            @Nullable Hashtable<?, ?> environment) {
        if (object instanceof Reference reference
                && reference.get(NAME) instanceof StringRefAddr address
                && address.getContent() instanceof String text) {
            return reference.getClassName().equals(ParleyTopic.class.getName())
                    ? new ParleyTopic(text)
                    : new ParleyQueue(text);
        }
        return null;
    }
}
