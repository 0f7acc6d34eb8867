package dev.parley.it.benchmark.app;

import dev.parley.BrokerConnectionFactory;
import dev.parley.BrokerSession;
import dev.parley.Dialog;
import jakarta.annotation.Resource;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fills the queues of {@link Backlog}, and times the taking of a group from each. */
@WebServlet({"/fill", "/sample"})
public class FlatCostServlet extends HttpServlet {
    private static final int SENDS_PER_COMMIT = 2000;
    private static final byte[] BODY = new byte[16];

    @Resource(lookup = "java:/parley/ConnectionFactory")
    private BrokerConnectionFactory broker;

    private volatile @Nullable UUID longGroup;

    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response) throws IOException {
        if (request.getServletPath().equals("/fill")) {
            fill(Backlog.valueOf(request.getParameter("backlog")));
            return;
        }
        PrintWriter out = response.getWriter();
        try (BrokerSession holder = broker.createSession();
                BrokerSession taker = broker.createSession()) {
            holder.begin();
            requireLongGroup(holder);
            long end = System.nanoTime() + (long) (Double.parseDouble(request.getParameter("seconds")) * 1e9);
            do {
                Stream.of(Backlog.values()).forEach(backlog -> out.print(take(taker, backlog) + " "));
                out.println();
            } while (System.nanoTime() - end < 0);
        }
    }

    private void fill(Backlog backlog) {
        String service = backlog.name();
        broker.execute("CREATE QUEUE @; CREATE SERVICE @ ON QUEUE @ ([DEFAULT]);".replace("@", service));
        try (BrokerSession session = broker.createSession()) {
            Supplier<Dialog> begin = session.dialog().from(service).to(service)::begin;
            Dialog longOne = begin.get();
            session.begin();
            for (int sent = 0; sent < backlog.lockedMessages + backlog.freeGroups; sent++) {
                (sent < backlog.lockedMessages ? longOne : begin.get()).send("DEFAULT", BODY);
                if (sent % SENDS_PER_COMMIT == 0) {
                    session.commit();
                    session.begin();
                }
            }
            session.commit();
            if (backlog.lockedMessages > 0) {
                // Only the long group has a second message, and receiving it shows that this group comes first.
                longGroup = session.receive(service).top(2).messages().get(1).groupId();
            }
        }
    }

    private void requireLongGroup(BrokerSession holder) {
        UUID held = holder.nextGroup(Backlog.LOCKED_GROUP.name()).orElseThrow();
        if (!held.equals(longGroup)) {
            throw new IllegalStateException("Group " + held + " was locked instead of the long one, " + longGroup);
        }
    }

    /** In microseconds. The rollback leaves the queue as it was, and is not timed. */
    private static double take(BrokerSession session, Backlog backlog) {
        session.begin();
        long start = System.nanoTime();
        Optional<UUID> group = session.nextGroup(backlog.name());
        long nanos = System.nanoTime() - start;
        session.rollback();
        if (group.isEmpty()) {
            throw new IllegalStateException("No group was taken from " + backlog);
        }
        return nanos / 1e3;
    }
}
