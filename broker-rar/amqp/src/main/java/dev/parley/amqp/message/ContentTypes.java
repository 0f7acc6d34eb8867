package dev.parley.amqp.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.qpid.proton.amqp.Symbol;
import org.jspecify.annotations.Nullable;

/** What the content type says about the bytes of a data section. */
final class ContentTypes {
    static final Symbol BYTES = Symbol.valueOf("application/octet-stream");
    static final Symbol SERIALISED = Symbol.valueOf("application/x-java-serialized-object");

    private static final Pattern TEXT = Pattern.compile(
            "(?is)\\s*(text/[^;]*|application/(json|xml|xml-dtd|javascript|ecmascript|[^;]*\\+(json|xml))\\s*)(;.*)?");
    private static final Pattern CHARSET = Pattern.compile("(?i);\\s*charset\\s*=\\s*\"?([^\"; ]+)");

    private ContentTypes() {}

    /** Whether the type of the JMS message says as much. */
    static boolean isImplied(Symbol type) {
        return type.equals(BYTES) || type.equals(SERIALISED);
    }

    /** Empty unless it is a type of text, in a charset that Java can read and write. */
    static Optional<Charset> charsetOf(@Nullable Symbol type) {
        if (type == null || !TEXT.matcher(type).matches()) {
            return Optional.empty();
        }
        Matcher named = CHARSET.matcher(type);
        try {
            return Optional.of(named.find() ? Charset.forName(named.group(1)) : UTF_8)
                    .filter(Charset::canEncode);
        } catch (IllegalArgumentException unknown) {
            return Optional.empty();
        }
    }
}
