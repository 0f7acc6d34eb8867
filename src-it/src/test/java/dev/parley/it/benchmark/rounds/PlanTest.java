package dev.parley.it.benchmark.rounds;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class PlanTest {
    @Test
    void eachRoundStartsWithTheNextContender() {
        StringBuilder turns = new StringBuilder();

        new Plan(List.of(), 4, 0, 0).takeTurns(List.of("a", "b", "c"), turns::append);

        assertThat(turns).hasToString("abc" + "bca" + "cab" + "abc");
    }
}
