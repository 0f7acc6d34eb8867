package dev.parley.it.benchmark.app;

import static java.util.Objects.requireNonNull;

import dev.parley.BrokerConnectionFactory;
import dev.parley.BrokerSession;
import jakarta.annotation.Resource;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Begins the dialogs of a round, each in a transaction of its own, and prints their rate once all have gone. */
@WebServlet("/converse")
public class DialogServlet extends HttpServlet {
    private static final int POLLS_FOR_THE_LAST_END = 1000;

    private final String requests = Settings.get("requests");
    private final String replies = Settings.get("replies");

    @Resource(lookup = "java:/parley/ConnectionFactory")
    private BrokerConnectionFactory broker;

    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response)
            throws IOException, ServletException {
        int perGroup = Integer.parseInt(request.getParameter("n"));
        int dialogs = perGroup * Payload.GROUPS;
        Tally.beginRound(perGroup);
        IntStream.range(0, Payload.GROUPS).forEach(group -> DialogRoundTrips.DUE.add(new Payload(group, 0)));
        AtomicInteger left = new AtomicInteger(dialogs);
        int senders = Integer.parseInt(Settings.get("senders"));
        ExecutorService threads = Executors.newFixedThreadPool(senders);
        try {
            for (Future<Boolean> sender :
                    threads.invokeAll(Collections.<Callable<Boolean>>nCopies(senders, () -> begin(left)))) {
                sender.get();
            }
            Tally.handled().await(dialogs);
        } catch (InterruptedException | ExecutionException e) {
            throw new ServletException(e);
        } finally {
            threads.shutdownNow();
        }
        awaitAllEnded();
        response.getWriter().print(Tally.handled().rate(0, dialogs));
    }

    private boolean begin(AtomicInteger left) throws InterruptedException {
        try (BrokerSession session = broker.createSession()) {
            while (left.getAndDecrement() > 0) {
                Payload request = requireNonNull(DialogRoundTrips.DUE.poll(1, TimeUnit.MINUTES), "No reply has come");
                session.begin();
                session.dialog().from(replies).to(requests).begin().send("DEFAULT", request.toBytes());
                session.commit();
            }
        }
        return true;
    }

    private void awaitAllEnded() {
        for (int poll = 0; Stream.of(requests, replies).anyMatch(this::hasDialogs); poll++) {
            if (poll == POLLS_FOR_THE_LAST_END) {
                throw new IllegalStateException("Some dialogs have not ended");
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
        }
    }

    private boolean hasDialogs(String service) {
        return !broker.views().endpoints().ofService(service).page(1).rows().isEmpty();
    }
}
