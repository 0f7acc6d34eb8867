package dev.parley.engine.model;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.transaction.RollbackException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class FailureTextTest {

    private static final String ROOT = "java.sql.SQLException: duplicate key\n  Detail: order 7";

    private final SQLException root = new SQLException("duplicate key\n  Detail: order 7");

    @Test
    void theRootCauseComesBeforeAContainersWrappers() {
        Throwable failure = new RuntimeException(notCommitted(new IllegalStateException("Flush failed", root)));

        assertThat(FailureText.summary(failure))
                .isEqualTo("java.sql.SQLException: duplicate key Detail: order 7"
                        + " (thrown as jakarta.transaction.RollbackException: Could not commit)");
        assertThat(FailureText.stored(failure))
                .startsWith(ROOT + "\nIt caused: java.lang.RuntimeException")
                .contains("Flush failed", "FailureTextTest");
        assertThat(storedRootOf(failure)).isEqualTo(ROOT);
    }

    @Test
    void anExceptionWithNoCauseIsGivenOnce() {
        assertThat(FailureText.summary(new IOException("full"))).isEqualTo("java.io.IOException: full");
        assertThat(FailureText.stored(root)).containsOnlyOnce("duplicate key");
        assertThat(storedRootOf(root)).isEqualTo(ROOT);
    }

    @Test
    void aFailureToCloseIsNoCause() {
        Throwable failure = new IllegalStateException("Flush failed", root);
        failure.addSuppressed(new IOException("close", new IOException("socket")));
        root.addSuppressed(new IOException("reset", new IOException("socket")));

        assertThat(storedRootOf(failure)).isEqualTo(ROOT);
        assertThat(storedRootOf(root)).isEqualTo(ROOT);
    }

    @Test
    void aResourcesRefusalIsFoundWhereTheTransactionManagerAttachesIt() {
        for (Throwable failure : List.of(
                new RollbackException("Could not commit"),
                notCommitted(new Throwable("setRollbackOnly called from:")))) {
            assertThat(storedRootOf(failure)).isEqualTo("jakarta.transaction.RollbackException: Could not commit");

            failure.addSuppressed(new IllegalStateException("Prepare failed", root));

            assertThat(storedRootOf(failure)).isEqualTo(ROOT);
        }
    }

    @Test
    void theRootCauseOutlastsTheCutOfALongTrace() {
        Throwable failure = deep(
                new RuntimeException("outer", deep(new IllegalStateException("middle", deep(root, "a")), "b")), "c");

        assertThat(FailureText.stored(failure)).hasSizeLessThan(16_100).contains("\n[...]\n");
        assertThat(storedRootOf(failure)).isEqualTo(ROOT);
    }

    @Test
    void aMessageThatLooksLikeATraceIsKeptWhole() {
        for (String message : List.of("Violations:[\n\tname is null\n]", "The server said\nCaused by: x\n\tat y")) {
            assertThat(storedRootOf(new IOException(message))).isEqualTo("java.io.IOException: " + message);
        }
        assertThat(storedRootOf(new IOException("a\nIt caused: b"))).isEqualTo("java.io.IOException: a It caused: b");
    }

    @Test
    void aHugeMessageIsShortened() {
        assertThat(storedRootOf(new IOException("\0" + "x".repeat(50_000))))
                .startsWith("java.io.IOException:  xxx")
                .hasSizeLessThan(2_100);
    }

    @Test
    void aCircularChainEnds() {
        Throwable failure = new IllegalStateException("outer", root);
        root.initCause(failure);

        assertThat(storedRootOf(failure)).isEqualTo(ROOT);
    }

    @Test
    void theBareTraceThatAnEarlierReleaseStoredIsRead() {
        root.addSuppressed(new IOException("close", new IOException("socket")));
        StringWriter trace = new StringWriter();
        notCommitted(root).printStackTrace(new PrintWriter(trace));

        assertThat(new Message.Failures(1, 0, trace.toString()).rootCause()).isEqualTo(ROOT);
    }

    private static String storedRootOf(Throwable failure) {
        return new Message.Failures(1, 0, FailureText.stored(failure)).rootCause();
    }

    private static Throwable notCommitted(Throwable cause) {
        return new RollbackException("Could not commit").initCause(cause);
    }

    private static Throwable deep(Throwable failure, String method) {
        failure.setStackTrace(Collections.nCopies(500, new StackTraceElement("shop.Orders", method, "Orders.java", 1))
                .toArray(StackTraceElement[]::new));
        return failure;
    }
}
