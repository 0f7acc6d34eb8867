package dev.parley.it.portability.driver;

import java.sql.SQLException;
import javax.sql.XAConnection;
import org.postgresql.core.BaseConnection;
import org.postgresql.xa.PGXADataSource;

/** PostgreSQL's XA datasource, with connections that can hold a transaction between its two phases. */
public class HoldingDataSource extends PGXADataSource {
    @Override
    public XAConnection getXAConnection(String user, String password) throws SQLException {
        return new HoldingConnection(getConnection(user, password).unwrap(BaseConnection.class));
    }
}
