package dev.parley.it.portability.producers;

import dev.parley.BrokerConnectionFactory;
import dev.parley.BrokerSession;
import jakarta.annotation.Resource;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.context.RequestScoped;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Produces;

/** For a server that does not give an application the adapter's CDI beans. */
@Dependent
public class ParleyProducers {
    @Produces
    @Resource(lookup = "parley/ConnectionFactory")
    BrokerConnectionFactory factory;

    @Produces
    @RequestScoped
    BrokerSession open() {
        return factory.createSession();
    }

    void close(@Disposes BrokerSession session) {
        session.close();
    }
}
