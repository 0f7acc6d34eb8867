package dev.parley.adapter.outbound;

import jakarta.resource.spi.ManagedConnectionMetaData;
import java.util.Objects;

/** What the server shows of Parley, for instance in its transaction log. */
public final class ProductMetaData implements ManagedConnectionMetaData {

    @Override
    public String getEISProductName() {
        return "Parley";
    }

    @Override
    public String getEISProductVersion() {
        return Objects.toString(getClass().getPackage().getImplementationVersion(), "unknown");
    }

    /** No limit. */
    @Override
    public int getMaxConnections() {
        return 0;
    }

    @Override
    public String getUserName() {
        return "";
    }
}
