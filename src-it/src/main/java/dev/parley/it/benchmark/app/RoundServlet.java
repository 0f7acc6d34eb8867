package dev.parley.it.benchmark.app;

import jakarta.inject.Inject;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** The two halves of a round: loading the backlog, then waiting until it is gone and checking the replies. */
@WebServlet({"/load", "/finish"})
public class RoundServlet extends HttpServlet {
    @Inject
    private Traffic traffic;

    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response)
            throws IOException, ServletException {
        if (request.getServletPath().equals("/load")) {
            int perGroup = Integer.parseInt(request.getParameter("perGroup"));
            Tally.beginRound(perGroup);
            traffic.load(perGroup);
            return;
        }
        Tally handled = Tally.handled();
        try {
            handled.awaitLast(Duration.ofMinutes(2));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ServletException(e);
        }
        checkReplies(new Tally(handled.perGroup()));
        handled.check();
        response.getWriter().print(handled.rate());
    }

    /** The listener's own tally shows what it was given. Only the replies show what was committed. */
    private void checkReplies(Tally replies) {
        List<byte[]> bodies;
        do {
            bodies = traffic.replies(replies.isOver() ? Duration.ofMillis(20) : Duration.ofSeconds(10));
            bodies.forEach(replies::add);
        } while (!bodies.isEmpty());
        replies.check();
        traffic.finish();
    }
}
