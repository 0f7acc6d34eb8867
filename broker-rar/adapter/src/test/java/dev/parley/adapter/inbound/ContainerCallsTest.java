package dev.parley.adapter.inbound;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.adapter.server.FakeServer;
import dev.parley.runtime.activation.ListenerEndpoint;
import dev.parley.runtime.typed.CallScope;
import jakarta.resource.spi.endpoint.MessageEndpoint;
import jakarta.transaction.Status;
import jakarta.transaction.TransactionManager;
import java.lang.reflect.InvocationHandler;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a server that keeps to the connector specification's order of calls is told. */
@Isolated("It sets the server's directory")
class ContainerCallsTest {
    private final List<String> calls = new ArrayList<>();
    private int status;

    private final InvocationHandler recorder =
            (proxy, method, arguments) -> method.getName().equals("getStatus") ? status : calls.add(method.getName());
    private final MessageEndpoint bean = FakeServer.fake(MessageEndpoint.class, recorder);

    @Test
    void eachCallOfAHandlerIsAnnouncedExceptInWildFly() throws NoSuchMethodException {
        call();
        try (FakeServer wildFly = new FakeServer().property("jboss.server.data.dir", "target")) {
            call();
        }

        assertThat(calls).containsExactly("beforeDelivery", "handler", "afterDelivery", "handler");
    }

    @ParameterizedTest
    @CsvSource({"false, false, commit", "true, false, rollback", "false, true, rollback"})
    void parleysOwnTransactionCommitsOnlyIfNothingHasFailed(boolean failed, boolean marked, String outcome)
            throws Exception {
        ListenerEndpoint endpoint = new OwnTransactionEndpoint(
                bean,
                (listener, delivery) -> {},
                FakeServer.fake(TransactionManager.class, recorder),
                DeliveryTimeout.of(0),
                null);
        status = marked ? Status.STATUS_MARKED_ROLLBACK : Status.STATUS_ACTIVE;

        endpoint.before();
        endpoint.after(failed);

        assertThat(calls).containsExactly("begin", outcome);
    }

    private void call() throws NoSuchMethodException {
        try (CallScope scope = AnnouncedCalls.open(bean, Runnable.class.getMethod("run"))) {
            calls.add("handler");
        }
    }
}
