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
import java.sql.Statement;
import javax.sql.DataSource;

/** Changes the shop's embedded database, which no other process can open. */
@WebServlet("/")
public class SqlServlet extends HttpServlet {

    @Resource(lookup = "java:jboss/datasources/ShopDS")
    private DataSource database;

    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response)
            throws IOException, ServletException {
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement()) {
            for (String line : request.getReader().lines().toList()) {
                statement.execute(line);
            }
        } catch (SQLException e) {
            throw new ServletException(e);
        }
    }
}
