package dev.parley.adapter;

import jakarta.resource.spi.ConnectionManager;

/** The connection definition for dialogs. */
public final class ParleyManagedConnectionFactory extends AbstractManagedConnectionFactory {

    private static final long serialVersionUID = 1L;

    @Override
    public Object createConnectionFactory(ConnectionManager pool) {
        return new ParleyConnectionFactory(this, pool);
    }
}
