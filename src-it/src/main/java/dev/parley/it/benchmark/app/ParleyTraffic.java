package dev.parley.it.benchmark.app;

import dev.parley.BrokerConnectionFactory;
import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.ReceivedMessage;
import jakarta.annotation.Resource;
import jakarta.enterprise.context.Dependent;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** One dialog per group, which lasts for the round. */
@Dependent
public class ParleyTraffic implements Traffic {
    private final String requests = Settings.get("requests");
    private final String replies = Settings.get("replies");
    private List<UUID> handles = List.of();

    @Resource(lookup = "java:/parley/ConnectionFactory")
    private BrokerConnectionFactory broker;

    @Override
    public void load(int perGroup) {
        try (BrokerSession session = broker.createSession()) {
            session.begin();
            List<Dialog> dialogs = Stream.generate(
                            session.dialog().from(replies).to(requests)::begin)
                    .limit(Payload.GROUPS)
                    .toList();
            handles = dialogs.stream().map(Dialog::handle).toList();
            for (int sequence = 0; sequence < perGroup; sequence++) {
                for (int group = 0; group < Payload.GROUPS; group++) {
                    dialogs.get(group).send("DEFAULT", new Payload(group, sequence).toBytes());
                }
                session.commit();
                session.begin();
            }
        }
    }

    @Override
    public List<byte[]> replies(Duration wait) {
        try (BrokerSession session = broker.createSession()) {
            return session.receive(replies).waitUpTo(wait).messages().stream()
                    .map(ReceivedMessage::body)
                    .toList();
        }
    }

    @Override
    public void finish() {
        try (BrokerSession session = broker.createSession()) {
            session.begin();
            handles.forEach(handle -> session.resume(handle).end());
            session.commit();
        }
    }
}
