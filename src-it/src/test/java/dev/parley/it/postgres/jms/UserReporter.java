package dev.parley.it.postgres.jms;

import dev.parley.BrokerConnectionFactory;
import dev.parley.Delivery;
import dev.parley.DialogListener;
import jakarta.annotation.Resource;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.jms.ConnectionFactory;
import java.util.List;
import org.jboss.ejb3.annotation.ResourceAdapter;

/** Answers with the users of the sessions that it can have. */
@ResourceAdapter("parley.rar")
@MessageDriven(activationConfig = @ActivationConfigProperty(propertyName = "queue", propertyValue = "Teller"))
public class UserReporter implements DialogListener {

    @Resource(lookup = "java:/parley/ConnectionFactory")
    BrokerConnectionFactory shipped;

    @Resource(lookup = "java:/parley/JmsConnectionFactory")
    ConnectionFactory jms;

    @Override
    public void onDelivery(Delivery delivery) {
        List<String> users = List.of(
                SignOns.userOf(delivery::session),
                SignOns.userOf(shipped::createSession),
                SignOns.jmsUserOf(jms::createContext),
                SignOns.userOf(() -> shipped.createSession("clerk", "clerk-secret")));
        delivery.messages().forEach(message -> message.dialog().send("DEFAULT", users.toString()));
    }
}
