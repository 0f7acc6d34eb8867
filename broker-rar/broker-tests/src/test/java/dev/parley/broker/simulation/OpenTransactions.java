package dev.parley.broker.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.transaction.xa.XAException;

/** The applications' transactions, which begin and end at random. */
final class OpenTransactions {
    private static final int MOST_OPEN = 4;

    private final List<SimulatedTransaction> open = new ArrayList<>();
    private final List<SimulatedBroker> simulatedBrokers;
    private final Random random;
    private final Consumer<String> trace;
    private int counter;

    OpenTransactions(List<SimulatedBroker> simulatedBrokers, Random random, Consumer<String> trace) {
        this.simulatedBrokers = simulatedBrokers;
        this.random = random;
        this.trace = trace;
    }

    SimulatedTransaction any() throws XAException {
        if (open.isEmpty() || (open.size() < MOST_OPEN && random.nextInt(5) == 0)) {
            open.add(single(simulatedBrokers.get(random.nextInt(simulatedBrokers.size()))));
        }
        return open.get(random.nextInt(open.size()));
    }

    /** One that the caller finishes within its step. */
    SimulatedTransaction single(SimulatedBroker simulated) throws XAException {
        return new SimulatedTransaction(simulated, counter++);
    }

    void conclude(SimulatedTransaction work) throws XAException {
        int choice = random.nextInt(10);
        if (choice < 4 && work.prepared) {
            return;
        }
        trace.accept(work + (choice < 4 ? " prepares" : choice < 8 ? " commits" : " rolls back"));
        if (choice < 4 && work.prepare()) {
            return;
        }
        open.remove(work);
        if (choice >= 8) {
            work.rollback();
        } else if (choice >= 4) {
            work.commit();
        }
    }

    void rollBack(SimulatedTransaction work) throws XAException {
        open.remove(work);
        work.rollback();
    }

    void commitAll() throws XAException {
        for (SimulatedTransaction work : open) {
            trace.accept(work + " commits");
            work.commit();
        }
        open.clear();
    }

    /** The transactions that were not prepared have gone with the process. */
    void restarted(SimulatedBroker simulated) {
        open.removeIf(work -> work.simulated.equals(simulated) && !work.prepared);
    }

    void hold(SimulatedTransaction work, UUID group) {
        assertThat(others(work).filter(other -> other.groups.contains(group)))
                .as("%s alone holds its group", work)
                .isEmpty();
        work.groups.add(group);
    }

    Stream<SimulatedTransaction> others(SimulatedTransaction work) {
        return open.stream().filter(other -> !other.equals(work) && other.simulated.equals(work.simulated));
    }
}
