package dev.parley.it.artemis;

import dev.parley.it.server.Installation;
import dev.parley.it.server.WildFly;

/** The same applications and assertions, after the one command that installs Parley. */
class OnParleyIT extends UnchangedApplications {

    @Override
    void prepare(WildFly server) {
        Installation.run(server, "install");
    }

    @Override
    WildFly newServer(String name) {
        return Installation.server(name);
    }
}
