package dev.parley.it.crash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.it.crash.app.Api;
import dev.parley.it.crash.app.Order;
import dev.parley.it.crash.app.Stage;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Sends the orders of one stream, one after the other, and remembers which were acknowledged. */
final class OrderSender {
    private final CrashServer site;
    private final String stream;
    private final Set<Integer> acknowledged = ConcurrentHashMap.newKeySet();
    private int next;

    OrderSender(CrashServer site, String stream) {
        this.site = site;
        this.stream = stream;
    }

    /** An order that fails is not sent again: it may or may not have been committed. */
    void sendUntilKilled() {
        while (true) {
            int number = next++;
            try {
                if (site.send(new Order(stream, number))) {
                    acknowledged.add(number);
                }
            } catch (UncheckedIOException killed) {
                return;
            }
        }
    }

    int acknowledged() {
        return acknowledged.size();
    }

    void check(LedgerSnapshot ledger) {
        List<Integer> sent = ledger.numbers(stream, Stage.SENT);
        List<Integer> answered = ledger.numbers(stream, Stage.ANSWERED);
        assertThat(acknowledged).as("acknowledged in %s", stream).isNotEmpty().isSubsetOf(Set.copyOf(sent));
        assertThat(answered.stream().sorted().toList())
                .as("answered in %s", stream)
                .doesNotHaveDuplicates()
                .isEqualTo(sent.stream().sorted().toList());
        assertThat(ledger.numbers(stream, Stage.HANDLED))
                .as("handled in %s", stream)
                .isEqualTo(stream.endsWith(Order.BARE) ? List.of() : answered);
        assertThat(answered.stream().filter(this::hasItsPlace))
                .as("the order of %s", stream)
                .isSorted();
    }

    /**
     * Whether this order must arrive in sequence. A JMS send takes no lock, so later sends can overtake one that was in
     * doubt when its sender gave up.
     */
    private boolean hasItsPlace(int number) {
        return new Order(stream, number).api() == Api.DIALOG || acknowledged.contains(number);
    }
}
