package dev.parley.it.benchmark.app;

import jakarta.inject.Inject;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** The steps of a round, which the benchmark calls one at a time. */
@WebServlet({"/expect", "/load", "/trickle", "/time", "/replies", "/complete", "/finish"})
public class RoundServlet extends HttpServlet {
    /** Long enough for the readers to find the queue empty, and to go to rest. */
    private static final Duration IDLE = Duration.ofMillis(10);

    @Inject
    private Traffic traffic;

    private volatile Tally replies = new Tally(0);

    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response)
            throws IOException, ServletException {
        int number = Integer.parseInt(request.getParameter("n"));
        try {
            switch (request.getServletPath()) {
                case "/expect" -> expect(number);
                case "/load" -> load(number);
                case "/trickle" -> trickle(number, response.getWriter());
                case "/time" -> response.getWriter().print(time(number));
                case "/replies" -> checkReplies();
                case "/complete" -> Tally.handled().check();
                default -> traffic.finish();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ServletException(e);
        }
    }

    private void expect(int perGroup) {
        Tally.beginRound(perGroup);
        replies = new Tally(perGroup);
    }

    /** The groups take turns. */
    private void load(int perGroup) {
        try (Traffic.Feed feed = traffic.feed()) {
            for (int sequence = 0; sequence < perGroup; sequence++) {
                for (int group = 0; group < Payload.GROUPS; group++) {
                    feed.send(new Payload(group, sequence));
                }
                feed.commit();
            }
        }
    }

    /**
     * Prints the microseconds from the start of each commit until the listener runs. The listener may run before the
     * commit returns, so the commit's end is no use as a start.
     */
    private void trickle(int perGroup, PrintWriter out) throws InterruptedException {
        try (Traffic.Feed feed = traffic.feed()) {
            for (int sent = 0; sent < perGroup * Payload.GROUPS; sent++) {
                feed.send(Payload.numbered(sent));
                LockSupport.parkNanos(IDLE.toNanos());
                long start = System.nanoTime();
                feed.commit();
                Tally.handled().await(sent + 1);
                out.println((Tally.handled().timeOf(sent) - start) / 1e3);
            }
        }
    }

    /** The rate of the next so many messages after those whose replies have been checked. */
    private double time(int messages) throws InterruptedException {
        Tally.handled().await(replies.count() + messages);
        return Tally.handled().rate(replies.count(), messages);
    }

    /** The listener's own tally shows what it was given. Only the replies show what was committed. */
    private void checkReplies() {
        Tally handled = Tally.handled();
        List<byte[]> bodies;
        do {
            bodies = traffic.replies(
                    replies.count() >= handled.count() ? Duration.ofMillis(20) : Duration.ofSeconds(10));
            bodies.forEach(replies::add);
        } while (!bodies.isEmpty());
        replies.check(handled.count());
        handled.check(replies.count());
    }
}
