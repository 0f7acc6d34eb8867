package dev.parley.it.portability.app;

import dev.parley.Delivery;
import dev.parley.DialogListener;
import dev.parley.ReceivedMessage;
import jakarta.annotation.Resource;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.transaction.Status;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Its first attempt lasts until the transaction has timed out, but for less than any server's default timeout. */
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "queue", propertyValue = "TimedRequests"),
            @ActivationConfigProperty(propertyName = "transactionTimeout", propertyValue = "3")
        })
public class TimedReplier implements DialogListener {
    private static final Duration LONGEST = Duration.ofSeconds(25);
    private static final Duration POLL = Duration.ofMillis(50);

    @Resource
    TransactionSynchronizationRegistry transactions;

    @Override
    public void onDelivery(Delivery delivery) {
        for (ReceivedMessage request : delivery.messages()) {
            request.dialog().send("Reply", request.text() + " at attempt " + request.attempt());
            if (request.attempt() == 1) {
                awaitTimeout();
            }
        }
    }

    private void awaitTimeout() {
        long end = System.nanoTime() + LONGEST.toNanos();
        while (transactions.getTransactionStatus() == Status.STATUS_ACTIVE && System.nanoTime() - end < 0) {
            LockSupport.parkNanos(POLL.toNanos());
        }
    }
}
