package dev.parley.adapter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.BrokerConnectionFactory;
import dev.parley.adapter.outbound.ServerPool;
import dev.parley.adapter.server.FakeServer;
import dev.parley.engine.security.Credentials;
import dev.parley.engine.transaction.Transaction;
import jakarta.resource.spi.security.PasswordCredential;
import java.util.function.UnaryOperator;
import javax.security.auth.Subject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** What other servers' pools hand out. It is in this package to make a {@link Lease}. */
@Isolated("It sets JNDI up")
class ServerPoolTest {

    /** A subclass that passes the public methods on, as TomEE generates one. */
    private static final class Forwarding extends Lease {
        private final Lease target;

        Forwarding(Lease target) {
            super(null);
            this.target = target;
        }

        @Override
        public Subject subject() {
            return target.subject();
        }

        @Override
        public Transaction transaction() {
            return target.transaction();
        }

        @Override
        public void close() {
            target.close();
        }
    }

    private Subject signedOn;

    @Test
    void anEmptyCredentialIsNobodyAndALaterCallerMayStillHaveOne() {
        ServerPool pool = pool(UnaryOperator.identity());

        signOn("", "");
        assertThat(pool.signOn()).isNull();

        signOn("clerk", "secret");
        assertThat(pool.signOn()).isEqualTo(new Credentials("clerk", "secret"));
    }

    @Test
    void aPasswordWithoutANameIsStillALogin() {
        signOn("", "secret");

        assertThat(pool(UnaryOperator.identity()).signOn()).isNotNull();
    }

    @Test
    void theServerMayHandOutASubclassOfTheHandle() {
        signOn("clerk", "secret");

        assertThat(pool(Forwarding::new).signOn()).isEqualTo(new Credentials("clerk", "secret"));
    }

    @Test
    void theDefaultFactoryIsAlsoFoundWithoutItsScheme() {
        BrokerConnectionFactory factory =
                FakeServer.fake(BrokerConnectionFactory.class, (proxy, method, arguments) -> null);
        assertThatThrownBy(ServerPool::defaultFactory).hasMessageContaining("with the name parley/ConnectionFactory");

        try (FakeServer server = new FakeServer().bind("parley/ConnectionFactory", factory)) {
            assertThat(ServerPool.defaultFactory()).isSameAs(factory);
        }
    }

    private void signOn(String name, String password) {
        signedOn = new Subject();
        signedOn.getPrivateCredentials().add(new PasswordCredential(name, password.toCharArray()));
    }

    private ServerPool pool(UnaryOperator<Lease> handle) {
        return new ServerPool(
                new ParleyManagedConnectionFactory(), (factory, request) -> handle.apply(new Lease(signedOn)));
    }
}
