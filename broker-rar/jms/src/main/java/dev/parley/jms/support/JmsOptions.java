package dev.parley.jms.support;

import dev.parley.engine.security.Credentials;
import dev.parley.runtime.config.NamedValues;
import dev.parley.runtime.config.Settings;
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
 * @param literalNames whether a name that is special to Artemis, such as a wildcard, is an ordinary name
 * @param login what a connection that gives none signs on with
 */
public record JmsOptions(
        boolean autoCreate,
        List<String> allowedClasses,
        @Nullable String clientId,
        boolean lenient,
        boolean literalNames,
        @Nullable Credentials login) {
    public static final Set<String> NAMES =
            Set.of("autoCreate", "allowedClasses", "clientId", "lenient", "literalNames", "jmsUser", "jmsPassword");

    /** Takes each option from {@code given}, else from the system properties, else from the environment. */
    @SuppressWarnings("NullAway") // On Java 17 NullAway cannot see that another module's type argument is nullable.
    public static JmsOptions resolve(Map<String, String> given) {
        NamedValues values = new NamedValues("JMS option", NAMES, given).orElse(Settings::fromOutside);
        return new JmsOptions(
                values.flag("autoCreate", true),
                classNames(values.text("allowedClasses").orElse("")),
                values.text("clientId").orElse(null),
                values.flag("lenient", false),
                values.flag("literalNames", false),
                values.text("jmsUser")
                        .map(user ->
                                new Credentials(user, values.text("jmsPassword").orElse("")))
                        .orElse(null));
    }

    public JmsOptions withAllowedClasses(String list) {
        return new JmsOptions(autoCreate, classNames(list), clientId, lenient, literalNames, login);
    }

    private static List<String> classNames(String list) {
        return Pattern.compile("[,\\s]+")
                .splitAsStream(list)
                .filter(name -> !name.isEmpty())
                .toList();
    }
}
