package dev.parley.adapter.outbound;

import jakarta.resource.spi.ManagedConnectionMetaData;
import java.util.Objects;

/** What the server shows of Parley, for instance in its transaction log. */
public final class ProductMetaData implements ManagedConnectionMetaData {

    public static final String NAME = "Parley";
    public static final String VERSION =
            Objects.toString(ProductMetaData.class.getPackage().getImplementationVersion(), "unknown");

    @Override
    public String getEISProductName() {
        return NAME;
    }

    @Override
    public String getEISProductVersion() {
        return VERSION;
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
