package dev.parley.adapter.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.enterprise.inject.spi.CDI;
import jakarta.enterprise.util.TypeLiteral;
import jakarta.transaction.Transaction;
import jakarta.transaction.TransactionManager;
import java.lang.annotation.Annotation;
import java.util.Iterator;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Isolated("It sets JNDI and CDI up")
class ServerTransactionsTest {
    private final FakeServer server = new FakeServer();
    private final Transaction own = FakeServer.transaction();
    private final AtomicReference<Transaction> current = new AtomicReference<>(own);
    private final TransactionManager manager = FakeServer.transactionManager(current);

    @AfterEach
    void stop() {
        server.close();
        CDI.setCDIProvider(() -> null);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"java:/TransactionManager", "java:appserver/TransactionManager", "java:comp/TransactionManager"})
    void theManagerIsFoundUnderEachServersName(String name) {
        server.bind(name, manager);

        assertSuspends();
    }

    @Test
    void withoutJndiTheManagerIsABean() {
        CDI.setCDIProvider(() -> new OneBean(manager));

        assertSuspends();
    }

    @Test
    void withoutAManagerNothingIsSuspendedAndWhatNeedsOneIsRefused() {
        assertThat(ServerTransactions.outsideTransaction(current::get)).isSameAs(own);
        assertThatThrownBy(() -> ServerTransactions.manager("The timeout"))
                .hasMessageContainingAll("The timeout needs", "java:comp/TransactionManager", "Remove it");
    }

    private void assertSuspends() {
        assertThat(ServerTransactions.outsideTransaction(current::get)).isNull();
        assertThat(current.get()).isSameAs(own);
    }

    /** A container that can only be asked for a bean by its class. */
    private static final class OneBean extends CDI<Object> {
        private final Object bean;

        OneBean(Object bean) {
            this.bean = bean;
        }

        @Override
        @SuppressWarnings("unchecked") // The stream has only beans of that type.
        public <U> Instance<U> select(Class<U> type, Annotation... qualifiers) {
            return FakeServer.fake(
                    Instance.class,
                    (proxy, method, arguments) -> Stream.of(bean).filter(type::isInstance));
        }

        @Override
        public Instance<Object> select(Annotation... qualifiers) {
            throw new UnsupportedOperationException();
        }

        @Override
        public <U> Instance<U> select(TypeLiteral<U> type, Annotation... qualifiers) {
            throw new UnsupportedOperationException();
        }

        @Override
        public BeanManager getBeanManager() {
            throw new UnsupportedOperationException();
        }

        @Override
        public boolean isUnsatisfied() {
            throw new UnsupportedOperationException();
        }

        @Override
        public boolean isAmbiguous() {
            throw new UnsupportedOperationException();
        }

        @Override
        public void destroy(Object instance) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Handle<Object> getHandle() {
            throw new UnsupportedOperationException();
        }

        @Override
        public Iterable<Handle<Object>> handles() {
            throw new UnsupportedOperationException();
        }

        @Override
        public Iterator<Object> iterator() {
            throw new UnsupportedOperationException();
        }

        @Override
        public Object get() {
            throw new UnsupportedOperationException();
        }
    }
}
