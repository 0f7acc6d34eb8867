package dev.parley.engine.transaction;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;

@Tag("stress")
@Timeout(1800)
class LongRaceTest extends RaceTest {
    @Override
    int rounds() {
        return Integer.getInteger("race.rounds", 100);
    }
}
