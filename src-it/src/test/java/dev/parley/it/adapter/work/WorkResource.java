package dev.parley.it.adapter.work;

import dev.parley.BrokerConnectionFactory;
import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.MessageKind;
import dev.parley.OutgoingMessage;
import dev.parley.ReceivedMessage;
import jakarta.annotation.Resource;
import jakarta.ejb.EJB;
import jakarta.ejb.SessionContext;
import jakarta.ejb.Stateless;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lets a test outside the server send and receive. Each call is one transaction. */
@Stateless
@Path("/")
public class WorkResource {
    @Resource(lookup = "java:/parley/ConnectionFactory")
    BrokerConnectionFactory broker;

    @Resource
    SessionContext context;

    @EJB
    Rows rows;

    /** Every other dialog is ended straight after its last message, unless it is the only one. */
    @GET
    @Path("send/{service}/{run}/{dialogs}/{messages}")
    public void send(
            @PathParam("service") String service,
            @PathParam("run") String run,
            @PathParam("dialogs") int dialogs,
            @PathParam("messages") int messages) {
        Random lots = new Random(7);
        try (BrokerSession session = broker.createSession()) {
            for (int number = 0; number < dialogs; number++) {
                Dialog dialog = session.dialog().from("Client").to(service).begin();
                for (int position = 0; position < messages; position++) {
                    dialog.send(OutgoingMessage.of("DEFAULT", run).withHeader("lot", lots.nextInt(100)));
                }
                if (number % 2 == 1) {
                    dialog.end();
                }
            }
        }
    }

    @GET
    @Path("send-with-row/{run}/{commit}")
    public void sendWithRow(@PathParam("run") String run, @PathParam("commit") boolean commit) {
        send("Inbox", run, 1, 1);
        finishWithRow(run, commit);
    }

    @GET
    @Path("receive-with-row/{run}/{commit}")
    public String receiveWithRow(@PathParam("run") String run, @PathParam("commit") boolean commit) {
        String texts = drain("Inbox");
        finishWithRow(run, commit);
        return texts;
    }

    /** The texts of the application messages that can be received now, with a space between them. */
    @GET
    @Path("drain/{queue}")
    public String drain(@PathParam("queue") String queue) {
        try (BrokerSession session = broker.createSession()) {
            return Stream.generate(session.receive(queue)::messages)
                    .takeWhile(messages -> !messages.isEmpty())
                    .flatMap(List::stream)
                    .filter(message -> message.kind() == MessageKind.APPLICATION)
                    .map(ReceivedMessage::text)
                    .collect(Collectors.joining(" "));
        }
    }

    private void finishWithRow(String run, boolean commit) {
        rows.add(run, UUID.randomUUID(), 0, 1);
        if (!commit) {
            context.setRollbackOnly();
        }
    }
}
