package dev.parley.it.benchmark.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TallyTest {
    private final Tally tally = new Tally(2);

    @Test
    void groupsMayInterleave() {
        addToEveryGroup(0);
        addToEveryGroup(1);

        tally.check();
        assertThat(tally.count()).isEqualTo(128);
    }

    @ParameterizedTest
    @CsvSource({
        "0, Only 64 of 128",
        "1 0, came when number 0",
        "0 0 1, came when number 1",
        "0 1 1, came when number 2",
        "0 1 2, came when number 2"
    })
    void aMissingLateOrRepeatedMessageFailsTheRound(String sequences, String fault) {
        Stream.of(sequences.split(" ")).map(Integer::valueOf).forEach(this::addToEveryGroup);

        assertThatThrownBy(tally::check).hasMessageContaining(fault);
    }

    @Test
    void withoutOrderALateMessageCounts() {
        Tally unordered = Tally.inAnyOrder(2);
        addToEveryGroup(unordered, 1);
        addToEveryGroup(unordered, 0);

        unordered.check();
    }

    @ParameterizedTest
    @CsvSource({"1, Only 64 of 128", "1 1, came twice", "1 0 1, came twice", "0 2, was not sent"})
    void withoutOrderAMissingRepeatedOrUnknownMessageFailsTheRound(String sequences, String fault) {
        Tally unordered = Tally.inAnyOrder(2);
        Stream.of(sequences.split(" ")).map(Integer::valueOf).forEach(sequence -> addToEveryGroup(unordered, sequence));

        assertThatThrownBy(unordered::check).hasMessageContaining(fault);
    }

    private void addToEveryGroup(int sequence) {
        addToEveryGroup(tally, sequence);
    }

    private static void addToEveryGroup(Tally tally, int sequence) {
        IntStream.range(0, Payload.GROUPS).forEach(group -> tally.add(new Payload(group, sequence).toBytes()));
    }
}
