package dev.parley.it.artemis;

import dev.parley.it.server.WildFly;

/** Shows that the applications and the assertions hold on a stock WildFly, so that they are a fair measure. */
class OnArtemisIT extends UnchangedApplications {
    @Override
    void prepare(WildFly server) {
        // Artemis is the stock provider.
    }
}
