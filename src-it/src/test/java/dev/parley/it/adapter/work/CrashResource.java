package dev.parley.it.adapter.work;

import dev.parley.BrokerConnectionFactory;
import dev.parley.BrokerException;
import dev.parley.BrokerSession;
import dev.parley.Dialog;
import jakarta.annotation.Resource;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionManagement;
import jakarta.ejb.TransactionManagementType;
import jakarta.transaction.TransactionManager;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import java.util.UUID;

@Stateless
@Path("crash")
@TransactionManagement(TransactionManagementType.BEAN)
public class CrashResource {
    @Resource(lookup = "java:/parley/ConnectionFactory")
    BrokerConnectionFactory broker;

    @Resource(lookup = "java:/TransactionManager")
    TransactionManager transactions;

    @GET
    @Path("arm")
    public void arm(@QueryParam("database") String url) {
        Tripwire.armed = url;
    }

    /** Sends a message and writes a row in one transaction, on a dialog that exists beforehand. */
    @GET
    @Path("send/{point}")
    public void send(@PathParam("point") CrashPoint point) throws Exception {
        try (BrokerSession session = broker.createSession()) {
            Dialog dialog = session.dialog().from("Client").to("Inbox").begin();
            transactions.begin();
            dialog.send("DEFAULT", point.name());
            Tripwire.addRow(transactions, point, "out-" + point, dialog.handle());
            transactions.commit();
        }
    }

    @GET
    @Path("locked/{handle}")
    public String isLocked(@PathParam("handle") UUID handle) {
        try (BrokerSession session = broker.createSession()) {
            session.resume(handle);
            return "false";
        } catch (BrokerException e) {
            if (e.errorNumber() != BrokerException.LOCK_TIMEOUT) {
                throw e;
            }
            return "true";
        }
    }
}
