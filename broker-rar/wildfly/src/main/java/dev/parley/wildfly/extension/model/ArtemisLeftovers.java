package dev.parley.wildfly.extension.model;

import org.jboss.as.controller.PathAddress;

/**
 * The Artemis server that the install leaves on Artemis's journal, until its messages have been moved. Only this JVM can connect to it,
 * and applications know none of its names.
 */
public final class ArtemisLeftovers {
    public static final PathAddress SUBSYSTEM = PathAddress.pathAddress("subsystem", "messaging-activemq");
    public static final PathAddress SERVER = SUBSYSTEM.append("server", "parley-move");

    /** Its pooled factory, through which the server also recovers the transactions that Artemis had in doubt. */
    public static final String FACTORY = "java:/parley/move/ArtemisXA";

    public static final String COMMAND = "bin/jboss-cli.sh --file=bin/parley-move.cli";

    private ArtemisLeftovers() {}
}
