package dev.parley.it.shop;

import jakarta.annotation.Resource;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;

/** Runs the {@link OrderAudit} inside the server, since no other process can open an embedded database that is in use. */
@WebServlet({"/faults", "/totals"})
public class OrderAuditServlet extends HttpServlet {
    @Resource(lookup = "java:jboss/datasources/ShopDS")
    private DataSource database;

    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response)
            throws IOException, ServletException {
        try (Connection connection = database.getConnection()) {
            OrderAudit ledger = new OrderAudit(connection);
            List<String> lines = request.getServletPath().equals("/totals")
                    ? ledger.totals()
                    : ledger.faults(request.getReader().lines().toList());
            lines.forEach(response.getWriter()::println);
        } catch (SQLException e) {
            throw new ServletException(e);
        }
    }
}
