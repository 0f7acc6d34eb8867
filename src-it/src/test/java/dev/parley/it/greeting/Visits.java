package dev.parley.it.greeting;

import dev.parley.BrokerConnectionFactory;
import dev.parley.BrokerSession;
import dev.parley.Dialog;
import jakarta.annotation.Resource;
import jakarta.ejb.Stateless;

@Stateless
public class Visits {
    @Resource(lookup = "java:/parley/ConnectionFactory")
    BrokerConnectionFactory broker;

    public void visit(String name) {
        try (BrokerSession session = broker.createSession()) {
            Dialog dialog = session.dialog().from("Visitor").to("Greeter").begin();
            dialog.send("DEFAULT", name);
        }
    }
}
