package dev.parley.jms.support;

import dev.parley.runtime.broker.Settings;
import dev.parley.runtime.config.NamedValues;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A connection factory's options, checked.
 *
 * @param allowedClasses the classes and packages that an ObjectMessage may hold, beside the JDK's value types
 * @param lenient whether a server's connections may do what the specification bars there
 * @param login the only name and password that a connection may give; null if any will do
 */
public record JmsOptions(
        boolean autoCreate,
        List<String> allowedClasses,
        @Nullable String clientId,
        boolean lenient,
        @Nullable Login login) {
    public static final Set<String> NAMES =
            Set.of("autoCreate", "allowedClasses", "clientId", "lenient", "jmsUser", "jmsPassword");

    /** A user's name and password. */
    public record Login(@Nullable String user, String password) {
        @Override
        public String toString() {
            return String.valueOf(user);
        }
    }

    /** Takes each option from {@code given}, else from the system properties, else from the environment. */
    @SuppressWarnings("NullAway") // On Java 17 it cannot see that another module's type argument is nullable.
    public static JmsOptions resolve(Map<String, String> given) {
        NamedValues values = new NamedValues("JMS option", NAMES, given).orElse(Settings::fromOutside);
        return new JmsOptions(
                flag(values, "autoCreate", true),
                values.text("allowedClasses").stream()
                        .flatMap(Pattern.compile("[,\\s]+")::splitAsStream)
                        .filter(name -> !name.isEmpty())
                        .toList(),
                values.text("clientId").orElse(null),
                flag(values, "lenient", false),
                values.text("jmsUser")
                        .map(user -> new Login(user, values.text("jmsPassword").orElse("")))
                        .orElse(null));
    }

    public static boolean flag(NamedValues values, String name, boolean fallback) {
        String text = values.text(name).orElse(String.valueOf(fallback)).strip();
        if (!text.matches("(?i)true|false")) {
            throw values.wrong(name, "is '" + text + "'. Give true or false");
        }
        return Boolean.parseBoolean(text);
    }
}
