package dev.parley.amqp.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.BrokerException;
import dev.parley.engine.link.PeerText;
import dev.parley.engine.security.Caller;
import dev.parley.engine.security.Credentials;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.apache.qpid.proton.engine.Sasl;
import org.apache.qpid.proton.engine.SaslListener;
import org.apache.qpid.proton.engine.Transport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The SASL exchange of one connection. PLAIN is the only mechanism. */
@SuppressWarnings("FutureReturnValueIgnored") // A timer that outlives its connection does nothing.
final class SignOn implements SaslListener {
    private static final Logger LOG = LoggerFactory.getLogger(SignOn.class);
    private static final String PLAIN = "PLAIN";

    /** A client that has signed on. */
    record User(String login, Supplier<Caller> caller) {}

    private final AmqpPort port;
    private final InetSocketAddress client;
    private final ProtonChannel channel;
    private final Sasl sasl;

    private boolean checking;
    private @Nullable User user;

    SignOn(AmqpPort port, InetSocketAddress client, ProtonChannel channel, Sasl sasl) {
        this.port = port;
        this.client = client;
        this.channel = channel;
        this.sasl = sasl;
        sasl.server();
        sasl.setMechanisms(PLAIN);
        sasl.setListener(this);
    }

    /** Null until the client has signed on. */
    @Nullable
    User user() {
        return user;
    }

    /** Whether the client has given its password, and must not be read unless that is right. */
    boolean isChecking() {
        return checking;
    }

    @Override
    public void onSaslInit(Sasl exchange, Transport transport) {
        if (!List.of(sasl.getRemoteMechanisms()).equals(List.of(PLAIN))) {
            refuse("", "It did not use SASL PLAIN. Give it a login and a password.");
        } else if (sasl.pending() == 0) {
            sasl.send(new byte[0], 0, 0);
        } else {
            onSaslResponse(exchange, transport);
        }
    }

    @Override
    public void onSaslResponse(Sasl exchange, Transport transport) {
        byte[] response = new byte[sasl.pending()];
        sasl.recv(response, 0, response.length);
        // RFC 4616: whom to act as, the login and the password.
        String[] parts = new String(response, UTF_8).split("\0", -1);
        if (parts.length != 3 || !(parts[0].isEmpty() || parts[0].equals(parts[1]))) {
            refuse("", "Its PLAIN response is malformed, or asks to act as another login.");
            return;
        }
        checking = true;
        Credentials credentials = new Credentials(parts[1], parts[2]);
        port.throttle()
                .book(keyOf(parts[1]), System.nanoTime())
                .ifPresentOrElse(
                        wait -> port.after(wait, () -> port.signOns().execute(() -> check(credentials))),
                        () -> end(Sasl.SaslOutcome.PN_SASL_TEMP));
    }

    @Override
    public void onSaslMechanisms(Sasl exchange, Transport transport) {}

    @Override
    public void onSaslChallenge(Sasl exchange, Transport transport) {}

    @Override
    public void onSaslOutcome(Sasl exchange, Transport transport) {}

    /** On a worker, as a password's hash takes long. */
    private void check(Credentials credentials) {
        if (!channel.isOpen()) {
            return;
        }
        try {
            User checked = new User(credentials.login(), port.shared().broker().signOn(credentials));
            channel.execute(() -> admit(checked));
        } catch (BrokerException e) {
            if (e.errorNumber() == BrokerException.LOGIN_FAILED
                    || e.errorNumber() == BrokerException.PERMISSION_DENIED) {
                channel.execute(() -> refuse(credentials.login(), String.valueOf(e.getMessage())));
            } else {
                LOG.warn("The AMQP client at {} cannot sign on now: {}", AmqpPort.place(client), e.getMessage());
                channel.execute(() -> end(Sasl.SaslOutcome.PN_SASL_TEMP));
            }
        }
    }

    private void admit(User checked) {
        port.throttle().succeeded(keyOf(checked.login()));
        user = checked;
        checking = false;
        sasl.done(Sasl.SaslOutcome.PN_SASL_OK);
    }

    private void refuse(String login, String why) {
        port.shared().monitor().signOnFailed();
        checking = true;
        LOG.warn("The AMQP client at {} has failed to sign on. {}", AmqpPort.place(client), PeerText.oneLine(why));
        port.after(
                port.throttle().failed(keyOf(login), System.nanoTime()),
                () -> channel.execute(() -> end(Sasl.SaslOutcome.PN_SASL_AUTH)));
    }

    private void end(Sasl.SaslOutcome outcome) {
        if (outcome == Sasl.SaslOutcome.PN_SASL_TEMP) {
            port.shared().monitor().connectionRefused();
        }
        channel.end();
        sasl.done(outcome);
    }

    /** A login's name has no case. */
    private SignOnThrottle.Key keyOf(String login) {
        return new SignOnThrottle.Key(client.getAddress(), login.strip().toLowerCase(Locale.ROOT));
    }
}
