package dev.parley.it.server;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jboss.as.controller.client.ModelControllerClient;
import org.jboss.as.controller.client.ModelControllerClientConfiguration;
import org.jboss.as.controller.client.Operation;
import org.jboss.as.controller.client.OperationBuilder;
import org.jboss.as.controller.client.helpers.Operations;
import org.jboss.dmr.ModelNode;
import org.jboss.shrinkwrap.api.Archive;
import org.jboss.shrinkwrap.api.exporter.ZipExporter;

/**
 * A server's management interface. Addresses are written as in its CLI, such as {@code /subsystem=transactions}.
 * Changes, deployments included, outlast a restart.
 */
public final class Management {
    /** The server refused an operation. The message is its failure description. */
    public static final class Refused extends RuntimeException {
        Refused(String description) {
            super(description);
        }
    }

    /** The client's libraries announce their versions on the console. Held here, as loggers are weakly referenced. */
    private static final List<Logger> CHATTY = Stream.of(
                    "org.jboss.threads", "org.jboss.remoting", "org.xnio", "org.wildfly.security")
            .map(Logger::getLogger)
            .toList();

    static {
        CHATTY.forEach(logger -> logger.setLevel(Level.WARNING));
    }

    private final int port;

    Management(int port) {
        this.port = port;
    }

    public ModelNode read(String address, String attribute) {
        return execute(address, "read-attribute", Map.of("name", attribute));
    }

    public void write(String address, String attribute, Object value) {
        execute(address, "write-attribute", Map.of("name", attribute, "value", value));
    }

    /** Runs an operation and returns its result. A parameter is a {@link ModelNode}, or is passed as text. */
    public ModelNode execute(String address, String operation, Map<String, ?> parameters) {
        return execute(request(address, operation, parameters));
    }

    /** Runs requests as one, all or none. */
    public void batch(List<ModelNode> requests) {
        ModelNode batch = Operations.createCompositeOperation();
        requests.forEach(batch.get("steps")::add);
        execute(batch);
    }

    public static ModelNode request(String address, String operation, Map<String, ?> parameters) {
        ModelNode path = address.equals("/")
                ? new ModelNode().setEmptyList()
                : Operations.createAddress(address.substring(1).split("[/=]", -1));
        ModelNode request = Operations.createOperation(operation, path);
        parameters.forEach((name, value) ->
                request.get(name).set(value instanceof ModelNode node ? node : new ModelNode(value.toString())));
        return request;
    }

    public ModelNode execute(ModelNode request) {
        return execute(OperationBuilder.create(request).build());
    }

    /** Deploys a file under its name, in place of any deployment of that name. */
    public void deploy(Path file) {
        try {
            deploy(file.getFileName().toString(), Files.newInputStream(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Deploys an archive under its name, in place of any deployment of that name. */
    public void deploy(Archive<?> archive) {
        deploy(archive.getName(), archive.as(ZipExporter.class).exportAsInputStream());
    }

    /** Without a default adapter, {@code standalone.xml} deploys no message-driven bean, even one that names its own. */
    public void makeParleyTheDefaultAdapter() {
        write("/subsystem=ejb3", "default-resource-adapter-name", "parley.rar");
    }

    /** Starts or stops the delivery of messages to a message-driven bean. */
    public void deliver(String deployment, String bean, boolean active) {
        execute(
                "/deployment=" + deployment + "/subsystem=ejb3/message-driven-bean=" + bean,
                active ? "start-delivery" : "stop-delivery",
                Map.of());
    }

    public void undeploy(String name) {
        execute("/deployment=" + name, "undeploy", Map.of());
        execute("/deployment=" + name, "remove", Map.of());
    }

    /** The status of each deployment by name: OK, FAILED or STOPPED. */
    public Map<String, String> deployments() {
        return execute("/", "read-children-names", Map.of("child-type", "deployment")).asList().stream()
                .map(ModelNode::asString)
                .collect(Collectors.toMap(
                        name -> name,
                        name -> read("/deployment=" + name, "status").asString()));
    }

    private void deploy(String name, InputStream content) {
        ModelNode request;
        if (deployments().containsKey(name)) {
            request = Operations.createOperation("full-replace-deployment");
            request.get("name").set(name);
        } else {
            request = Operations.createAddOperation(Operations.createAddress("deployment", name));
        }
        request.get("enabled").set(true);
        request.get("content").add().get("input-stream-index").set(0);
        execute(OperationBuilder.create(request, true).addInputStream(content).build());
    }

    /** The client's own limit of five seconds is too short for a busy machine. */
    private ModelControllerClient connect() {
        return ModelControllerClient.Factory.create(new ModelControllerClientConfiguration.Builder()
                .setHostName(WildFly.HOST)
                .setPort(port)
                .setConnectionTimeout(60_000)
                .build());
    }

    private ModelNode execute(Operation operation) {
        try (operation;
                ModelControllerClient client = connect()) {
            ModelNode response = client.execute(operation);
            if (!Operations.isSuccessfulOutcome(response)) {
                throw new Refused(Operations.getFailureDescription(response).asString());
            }
            return Operations.readResult(response);
        } catch (IOException e) {
            throw new UncheckedIOException("WildFly does not answer on management port " + port, e);
        }
    }
}
