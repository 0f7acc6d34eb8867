package dev.parley.it.benchmark.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.BrokerConnectionFactory;
import jakarta.annotation.Resource;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Runs the statements that are posted to it. */
@WebServlet("/execute")
public class ScriptServlet extends HttpServlet {
    @Resource(lookup = "java:/parley/ConnectionFactory")
    private BrokerConnectionFactory broker;

    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response) throws IOException {
        broker.execute(new String(request.getInputStream().readAllBytes(), UTF_8));
    }
}
