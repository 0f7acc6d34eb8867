package dev.parley.runtime.broker;

import dev.parley.BrokerException;
import dev.parley.engine.link.Network;
import dev.parley.engine.provider.NodeIdentity;
import dev.parley.engine.trace.Tracing;
import dev.parley.runtime.shared.ContainerServices;
import dev.parley.transport.NettyNetwork;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.Executor;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import org.jspecify.annotations.Nullable;

/** What the program or server that runs a broker provides. */
public interface Host {

    /** Runs a few long tasks for as long as the broker is open, and a short one per reader. */
    Executor threads();

    /** Connects the broker to others, once its catalog has an endpoint. */
    default Network network(InstantSource clock) {
        return new NettyNetwork(clock);
    }

    /** False for a program that has no transaction manager. */
    default boolean commitsInTwoPhases() {
        return true;
    }

    /**
     * Whether the broker is open only for one command. On a store with several nodes it then does not talk to other
     * brokers, which the running nodes do.
     */
    default boolean isVisiting() {
        return false;
    }

    /** The identity of this node's transaction manager; null if it is not known. Asked only for a database store. */
    default @Nullable NodeIdentity node() {
        return null;
    }

    /** The host's own tracing, if it has one. */
    default Optional<Tracing> tracing() {
        return Optional.empty();
    }

    /** Finds the datasource of an outbox. */
    @SuppressWarnings("BanJNDI") // The name is the administrator's, and is checked to be a local one.
    default Object lookUp(String name) throws NamingException {
        return InitialContext.doLookup(name);
    }

    /** Asked only for the shared datasource. */
    default ContainerServices container() {
        throw new BrokerException(
                BrokerException.CONFIGURATION,
                "The setting 'datasource' needs an application server. Set 'store' to the database's JDBC URL instead.");
    }
}
