package dev.parley.engine.model;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Describes a failure with its root cause first, for the log and for the text that is stored with a message. */
public final class FailureText {

    private static final int MAX_TEXT = 16_000;
    private static final int MAX_EXCEPTION = 2_000;

    /** Separates the root cause from the stack trace in a stored text, so it is part of the stored format. */
    private static final String IT_CAUSED = "\nIt caused: ";

    private static final String CAUSED_BY = "\nCaused by: ";
    private static final String CUT = "[...]";

    /** The lines that follow an exception's message in a trace. The message itself can have indented lines too. */
    private static final Pattern AFTER_MESSAGE =
            Pattern.compile("\t(at |\\.\\.\\. \\d+ more|Suppressed: )|\\[\\.\\.\\.]$");

    private FailureText() {}

    /** One line with the root cause, and then the outermost exception that has a message of its own. */
    public static String summary(Throwable failure) {
        List<Throwable> chain = chain(failure);
        int root = chain.size() - 1;
        int outer = 0;
        while (outer < root && onlyWraps(chain.get(outer), chain.get(outer + 1))) {
            outer++;
        }
        String text =
                describe(chain.get(root)) + (outer == root ? "" : " (thrown as " + describe(chain.get(outer)) + ")");
        return text.lines().map(String::strip).collect(Collectors.joining(" "));
    }

    /** The text to store: the root cause, and then the stack trace. A long trace loses its middle. */
    public static String stored(Throwable failure) {
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        String text = stored(trace.toString());
        List<Throwable> chain = chain(failure);
        String root = describe(chain.get(chain.size() - 1));
        return chain.size() == 1 && rootCause(text).equals(root) ? text : stored(root + IT_CAUSED + trace);
    }

    /** The text to store for a failure that has no exception. */
    public static String stored(String reason) {
        String text = reason.replace('\0', ' ');
        return text.length() <= MAX_TEXT
                ? text
                : text.substring(0, MAX_TEXT / 2) + "\n" + CUT + "\n" + text.substring(text.length() - MAX_TEXT / 2);
    }

    /** The root cause in a stored text. That may be a bare stack trace, which is all that earlier releases stored. */
    static String rootCause(String stored) {
        int end = stored.indexOf(IT_CAUSED);
        if (end >= 0) {
            return stored.substring(0, end);
        }
        int start = stored.lastIndexOf(CAUSED_BY);
        String root = start < 0 ? stored : stored.substring(start + CAUSED_BY.length());
        return shortened(root.lines()
                .takeWhile(line -> !AFTER_MESSAGE.matcher(line).lookingAt())
                .collect(Collectors.joining("\n")));
    }

    /** The failure and its causes, the innermost last. A circular chain ends before it repeats. */
    private static List<Throwable> chain(Throwable failure) {
        List<Throwable> chain = new ArrayList<>();
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Throwable next = failure; next != null && seen.add(next); next = causeOf(next)) {
            chain.add(next);
        }
        return chain;
    }

    /**
     * A suppressed exception is normally a later failure, and no cause. But a transaction manager attaches a resource's
     * refusal to commit that way. It may also give a bare Throwable as the cause, only to show who asked for a rollback.
     */
    private static @Nullable Throwable causeOf(Throwable failure) {
        Throwable cause = failure.getCause();
        if (!failure.getClass().getSimpleName().equals("RollbackException")) {
            return cause;
        }
        return Stream.concat(Stream.ofNullable(cause), Stream.of(failure.getSuppressed()))
                .filter(reason -> reason.getClass() != Throwable.class)
                .findFirst()
                .orElse(null);
    }

    private static boolean onlyWraps(Throwable wrapper, Throwable cause) {
        String message = wrapper.getMessage();
        return message == null || message.equals(cause.toString()) || message.equals(cause.getMessage());
    }

    private static String describe(Throwable exception) {
        String text = exception.toString().replace('\0', ' ').lines().collect(Collectors.joining("\n"));
        return shortened(text.replace(IT_CAUSED, IT_CAUSED.replace('\n', ' ')));
    }

    private static String shortened(String text) {
        return text.length() <= MAX_EXCEPTION ? text : text.substring(0, MAX_EXCEPTION) + " " + CUT;
    }
}
