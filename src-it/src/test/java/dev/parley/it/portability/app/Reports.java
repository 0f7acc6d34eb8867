package dev.parley.it.portability.app;

import dev.parley.BrokerConnectionFactory;
import dev.parley.BrokerSession;
import dev.parley.ReceivedMessage;
import dev.parley.admin.BranchInfo;
import dev.parley.admin.BrokerViews;
import jakarta.annotation.Resource;
import jakarta.inject.Inject;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Tells what the broker holds, a line for each thing. */
@WebServlet({"/replies", "/branches", "/unfinished"})
public class Reports extends HttpServlet {
    @Inject
    transient BrokerConnectionFactory broker;

    @Resource(lookup = JmsReplier.FACTORY)
    transient ConnectionFactory factory;

    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response) throws IOException {
        PrintWriter out = response.getWriter();
        switch (request.getServletPath()) {
            case "/replies" -> takeReplies(out);
            case "/branches" ->
                broker.views().branches().stream().map(BranchInfo::id).forEach(out::println);
            default -> listUnfinished(out);
        }
    }

    private void takeReplies(PrintWriter out) {
        try (BrokerSession session = broker.createSession();
                JMSContext jms = factory.createContext();
                JMSConsumer replies = jms.createConsumer(jms.createQueue(JmsReplier.REPLIES))) {
            Stream.generate(() -> session.receive("Callers").first())
                    .takeWhile(Optional::isPresent)
                    .flatMap(Optional::stream)
                    .map(ReceivedMessage::text)
                    .forEach(out::println);
            Stream.generate(() -> replies.receiveBodyNoWait(String.class))
                    .takeWhile(Objects::nonNull)
                    .forEach(out::println);
        }
    }

    private void listUnfinished(PrintWriter out) {
        BrokerViews views = broker.views();
        views.branches().forEach(branch -> out.println("The branch " + branch.id()));
        for (Listener listener : Listener.values()) {
            views.queue(listener.service).stream().forEach(request -> out.println("A request for " + listener));
        }
        views.failedMessages().forEach(message -> out.println("The failed message " + message.id()));
    }
}
