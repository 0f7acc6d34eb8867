package dev.parley.adapter.server;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.ejb.EJBException;
import jakarta.ejb.EJBTransactionRolledbackException;
import jakarta.ejb.TransactionRolledbackLocalException;
import org.junit.jupiter.api.Test;

class ContainerFailuresTest {
    private final RuntimeException own = new ArithmeticException("No total");

    @Test
    void wrappersThatOnlyRepeatTheCauseAreRemoved() {
        EJBException inner = new EJBException(own);

        assertThat(ContainerFailures.unwrap(new EJBTransactionRolledbackException(inner.getMessage(), inner)))
                .isSameAs(own);
    }

    @Test
    void theWrappersOfOpenLibertyAndPayaraAreRemoved() {
        assertThat(ContainerFailures.unwrap(
                        new TransactionRolledbackLocalException(" ; nested exception is: " + own, own)))
                .isSameAs(own);
        assertThat(ContainerFailures.unwrap(
                        new EJBException("message-driven bean method onDelivery system exception", own)))
                .isSameAs(own);
    }

    @Test
    void anExceptionWithTheApplicationsOwnMessageIsKept() {
        EJBException explained = new EJBException("Order 7 cannot be priced", own);

        assertThat(ContainerFailures.unwrap(new EJBException(explained))).isSameAs(explained);
    }
}
