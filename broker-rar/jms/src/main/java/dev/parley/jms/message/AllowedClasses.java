package dev.parley.jms.message;

import dev.parley.jms.support.JmsErrors;
import dev.parley.jms.support.JmsHost;
import jakarta.jms.MessageFormatException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Deserialises the body of an ObjectMessage, refusing any class that is not listed.
 *
 * @param names classes, and packages with all below them; {@code *} allows everything. With none, the classes that the host counts as the
 *     application's own are allowed
 * @param loader the application's; null for the reading thread's
 */
public record AllowedClasses(List<String> names, @Nullable ClassLoader loader, JmsHost host) {

    /** For an object that the application has put into the message itself. */
    static final AllowedClasses ANY = new AllowedClasses(List.of("*"), null);

    private static final int MAX_DEPTH = 200;
    /** Limits an array's length by the body's size. It is generous, since a hash table has more slots than entries. */
    private static final long SLOTS_PER_BYTE = 64;

    private static final Pattern JDK_VALUES = Pattern.compile(
            "java\\.lang\\.(Object|Boolean|Byte|Character|Short|Integer|Long|Float|Double|Number|Enum|String|StringBuffer|StringBuilder)"
                    + "|java\\.math\\.\\w+|java\\.time\\.[\\w.]+|java\\.sql\\.(Date|Time|Timestamp)|java\\.net\\.URI"
                    + "|java\\.util\\.(ArrayList|LinkedList|Vector|Stack|ArrayDeque|(Linked)?Hash(Map|Set)|Tree(Map|Set)|Hashtable|Properties"
                    + "|EnumMap|(Regular|Jumbo)?EnumSet|Map|Arrays|Collections|CollSer|ImmutableCollections|BitSet|Date|UUID|Locale|Currency)(\\$\\w+)?"
                    + "|java\\.util\\.(Calendar|GregorianCalendar|TimeZone|SimpleTimeZone)|sun\\.util\\.calendar\\.ZoneInfo"
                    + "|java\\.util\\.concurrent\\.(ConcurrentHashMap(\\$\\w+)?|CopyOnWriteArray(List|Set)|atomic\\.Atomic(Boolean|Integer|Long))"
                    // A ConcurrentHashMap is written with segments, which are locks.
                    + "|java\\.util\\.concurrent\\.locks\\.(ReentrantLock(\\$\\w+)?|Abstract(Queued|Ownable)Synchronizer)"
                    + "|javax\\.xml\\.namespace\\.QName|(com\\.sun\\.)?org\\.apache\\.xerces\\.(internal\\.)?jaxp\\.datatype\\.\\w+"
                    + "|dev\\.parley\\.jms\\.Parley(Queue|Topic)"
                    + "|java\\.io\\.Serializable|java\\.lang\\.Comparable");

    /** What an application's exception consists of, beside its own class. */
    private static final Pattern JDK_EXCEPTIONS =
            Pattern.compile("java\\.lang\\.(Throwable|StackTraceElement|\\w*Exception)|java\\.io\\.IOException");

    public AllowedClasses(List<String> names, @Nullable ClassLoader loader) {
        this(names, loader, JmsHost.NONE);
    }

    Serializable read(byte[] body) throws MessageFormatException {
        ClassLoader application =
                loader != null ? loader : Thread.currentThread().getContextClassLoader();
        List<String> refused = new ArrayList<>();
        ObjectInputFilter own = info -> checkInput(info, body.length, application, refused);
        ObjectInputFilter jvmWide = ObjectInputFilter.Config.getSerialFilter();
        try (ObjectInputStream in = new ApplicationStream(body, application)) {
            in.setObjectInputFilter(jvmWide == null ? own : ObjectInputFilter.merge(own, jvmWide));
            return (Serializable) in.readObject();
        } catch (IOException | ClassNotFoundException | RuntimeException e) {
            throw JmsErrors.causedBy(
                    e,
                    new MessageFormatException(
                            "The message's object cannot be read: " + (refused.isEmpty() ? e : refused.get(0))));
        }
    }

    private ObjectInputFilter.Status checkInput(
            ObjectInputFilter.FilterInfo info, int size, @Nullable ClassLoader application, List<String> refused) {
        Class<?> type = info.serialClass();
        while (type != null && type.isArray()) {
            type = type.getComponentType();
        }
        if (names.contains("*")) {
            return ObjectInputFilter.Status.UNDECIDED;
        } else if (info.depth() > MAX_DEPTH || info.arrayLength() > SLOTS_PER_BYTE * size) {
            refused.add(
                    "it is nested more than " + MAX_DEPTH + " deep, or claims an array far longer than the message.");
        } else if (type != null
                && !type.isPrimitive()
                && !(type.isEnum() && type.getName().startsWith("java."))
                && !allows(type.getName())
                && !isAllowedByDefault(type, application)) {
            refused.add("class " + type.getName()
                    + " is not allowed. If you trust it, add it or its package to the option 'allowedClasses'.");
        }
        return refused.isEmpty() ? ObjectInputFilter.Status.UNDECIDED : ObjectInputFilter.Status.REJECTED;
    }

    private boolean isAllowedByDefault(Class<?> type, @Nullable ClassLoader application) {
        return names.isEmpty()
                && application != null
                && host.isApplication(application)
                && (host.isApplicationClass(application, type)
                        || JDK_EXCEPTIONS.matcher(type.getName()).matches());
    }

    private boolean allows(String type) {
        return JDK_VALUES.matcher(type).matches()
                || names.stream()
                        .map(name -> name.replaceFirst("\\.\\*+$", ""))
                        .anyMatch(name ->
                                type.equals(name) || type.startsWith(name + ".") || type.startsWith(name + "$"));
    }

    private static final class ApplicationStream extends ObjectInputStream {
        private final @Nullable ClassLoader loader;

        ApplicationStream(byte[] body, @Nullable ClassLoader loader) throws IOException {
            super(new ByteArrayInputStream(body));
            this.loader = loader;
        }

        @Override
        protected Class<?> resolveClass(ObjectStreamClass type) throws IOException, ClassNotFoundException {
            try {
                return Class.forName(type.getName(), false, loader);
            } catch (ClassNotFoundException e) {
                return super.resolveClass(type);
            }
        }
    }
}
