package dev.parley.it.portability.app;

import dev.parley.BrokerConnectionFactory;
import dev.parley.BrokerSession;
import dev.parley.Dialog;
import jakarta.inject.Inject;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.UUID;

/** Gives the typed listener a delivery for two of its methods, and later one for none of them. */
@WebServlet("/conversation")
public class Conversation extends HttpServlet {
    @Inject
    transient BrokerConnectionFactory broker;

    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response) throws IOException {
        try (BrokerSession session = broker.createSession()) {
            String ending = request.getParameter("end");
            if (ending != null) {
                session.resume(UUID.fromString(ending)).end();
                return;
            }
            session.begin();
            Dialog dialog = session.dialog()
                    .from("Caller")
                    .to(Listener.TYPED.service)
                    .on("Telling")
                    .begin();
            dialog.send("Note", "told-1");
            dialog.send("Remark", "told-2");
            dialog.send("Note", "told-3");
            session.commit();
            response.getWriter().print(dialog.handle());
        }
    }
}
