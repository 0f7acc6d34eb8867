package dev.parley.it.benchmark.app;

import dev.parley.BrokerConnectionFactory;
import jakarta.annotation.Resource;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Prints how many messages one of Parley's queues holds. */
@WebServlet("/depth")
public class DepthServlet extends HttpServlet {
    @Resource(lookup = "java:/parley/ConnectionFactory")
    private BrokerConnectionFactory broker;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        response.getWriter()
                .print(broker.views().queue(request.getParameter("queue")).stream()
                        .count());
    }
}
