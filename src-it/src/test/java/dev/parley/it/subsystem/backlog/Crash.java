package dev.parley.it.subsystem.backlog;

import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.transaction.TransactionManager;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import javax.naming.InitialContext;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;

/** Ends the server while its provider has prepared two transactions. */
@SuppressWarnings("BanJNDI") // Fixed names, local to the server.
final class Crash {
    private Crash() {}

    /** One has received from the queue Paged and is undecided. The other has sent "decided" to Kinds, and is to commit. */
    static List<String> withTransactionsInDoubt() throws Exception {
        TransactionManager transactions = InitialContext.doLookup("java:/TransactionManager");
        ConnectionFactory factory = InitialContext.doLookup("java:/JmsXA");
        CountDownLatch prepared = new CountDownLatch(1);
        Callable<Boolean> undecided = () -> {
            transactions.begin();
            try (JMSContext context = factory.createContext()) {
                JMSConsumer consumer = context.createConsumer(context.createQueue("Paged"));
                for (int i = 0; i < 300; i++) {
                    consumer.receive();
                }
            }
            transactions.getTransaction().enlistResource(new Witness(prepared));
            transactions.commit();
            return true;
        };
        new Thread(new FutureTask<>(undecided)).start();
        prepared.await();
        transactions.begin();
        transactions.getTransaction().enlistResource(new Witness(prepared));
        try (JMSContext context = factory.createContext()) {
            context.createProducer().send(context.createQueue("Kinds"), "decided");
        }
        transactions.commit();
        return List.of();
    }

    /** The first to be prepared never answers. The second halts the JVM at its commit. */
    private static final class Witness implements XAResource {
        private final CountDownLatch prepared;

        Witness(CountDownLatch prepared) {
            this.prepared = prepared;
        }

        @Override
        public int prepare(Xid xid) {
            if (prepared.getCount() > 0) {
                prepared.countDown();
                new Semaphore(0).acquireUninterruptibly();
            }
            return XA_OK;
        }

        @Override
        public void commit(Xid xid, boolean onePhase) {
            Runtime.getRuntime().halt(1);
        }

        @Override
        public void start(Xid xid, int flags) {}

        @Override
        public void end(Xid xid, int flags) {}

        @Override
        public void rollback(Xid xid) {}

        @Override
        public void forget(Xid xid) {}

        @Override
        public Xid[] recover(int flags) {
            return new Xid[0];
        }

        @Override
        @SuppressWarnings("ReferenceEquality")
        public boolean isSameRM(XAResource other) {
            return other == this;
        }

        @Override
        public int getTransactionTimeout() {
            return 0;
        }

        @Override
        public boolean setTransactionTimeout(int seconds) {
            return false;
        }
    }
}
