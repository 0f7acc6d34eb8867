package dev.parley.it.subsystem.backlog;

import jakarta.annotation.Resource;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.List;

/** Answers {@code /<action>/<argument>} with one line for each message. */
@WebServlet(urlPatterns = "/*", loadOnStartup = 1)
public class BacklogServlet extends HttpServlet {
    public static final String STARTED = "The backlog application has started.";

    /** The system property that names a queue, to which the application sends "new" as it starts. */
    public static final String SEND_AT_START = "backlog.sendAtStart";

    private static final int STEP = 100;
    private static final long serialVersionUID = 1L;

    @Resource(lookup = "java:/ConnectionFactory")
    @SuppressWarnings("NullAway.Init")
    private transient ConnectionFactory factory;

    @Override
    public void init() {
        log(STARTED);
        String queue = System.getProperty(SEND_AT_START);
        if (queue != null) {
            try (JMSContext context = factory.createContext()) {
                context.createProducer().send(context.createQueue(queue), "new");
            }
        }
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response)
            throws IOException, ServletException {
        String[] path = request.getPathInfo().split("/", -1);
        response.setCharacterEncoding("UTF-8");
        try (JMSContext context = factory.createContext()) {
            response.getWriter().print(String.join("\n", run(context, path[1], path[2])));
        } catch (Exception e) {
            throw new ServletException(e);
        }
    }

    private List<String> run(JMSContext context, String action, String argument) throws Exception {
        return switch (action) {
            case "fill" -> Samples.send(context);
            case "numbers" -> Samples.sendNumbers(factory, argument);
            case "describe" -> browse(context, context.createQueue(argument));
            case "receive" -> receiveAll(argument);
            case "await" -> awaitAll(context.createConsumer(context.createQueue(argument)));
            case "select" ->
                texts(context.createConsumer(context.createQueue("Kinds"), "JMSMessageID = '" + argument + "'"));
            case "subscribe" -> texts(Subscriber.valueOf(argument).open(context));
            case "publish" -> Subscriber.publish(factory, argument);
            case "crash" -> Crash.withTransactionsInDoubt();
            default -> throw new IllegalArgumentException(action);
        };
    }

    /** Acknowledges in large steps, as a commit for each message would take most of a test's time. */
    private List<String> receiveAll(String queue) throws JMSException {
        try (JMSContext context = factory.createContext(JMSContext.SESSION_TRANSACTED)) {
            JMSConsumer consumer = context.createConsumer(context.createQueue(queue));
            List<String> lines = new ArrayList<>();
            List<String> step;
            do {
                step = texts(consumer);
                context.commit();
                lines.addAll(step);
            } while (!step.isEmpty());
            return lines;
        }
    }

    private static List<String> browse(JMSContext context, Queue queue) throws JMSException {
        List<String> lines = new ArrayList<>();
        for (Enumeration<?> all = context.createBrowser(queue).getEnumeration(); all.hasMoreElements(); ) {
            lines.add(Descriptions.of((Message) all.nextElement()));
        }
        return lines;
    }

    private static List<String> awaitAll(JMSConsumer consumer) throws JMSException {
        List<String> lines = new ArrayList<>();
        for (int i = 0; i < Samples.SCHEDULED; i++) {
            Message message = consumer.receive(120_000);
            boolean early = System.currentTimeMillis() < message.getJMSDeliveryTime();
            lines.add(message.getBody(String.class) + (early ? " early for " : " due ") + message.getJMSDeliveryTime());
        }
        return lines;
    }

    private static List<String> texts(JMSConsumer consumer) throws JMSException {
        List<String> lines = new ArrayList<>();
        while (lines.size() < STEP) {
            Message message = consumer.receiveNoWait();
            if (message == null) {
                break;
            }
            lines.add(message.getBody(String.class).strip());
        }
        return lines;
    }
}
