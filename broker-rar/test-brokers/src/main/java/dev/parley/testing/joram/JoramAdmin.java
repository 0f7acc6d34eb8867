package dev.parley.testing.joram;

import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import javax.naming.Context;
import org.objectweb.jtests.jms.admin.Admin;

/** Gives each JORAM test its factories and destinations. The queues are new each time, as some tests leave messages behind. */
public final class JoramAdmin implements Admin {
    /** JORAM makes this class by its name, so it cannot be passed in. */
    static volatile JoramSuite.Provider provider;

    private final Map<String, Object> bound = new HashMap<>();

    @Override
    public String getName() {
        return "Parley";
    }

    @Override
    public Context createContext() {
        return (Context) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Context.class},
                (proxy, method, arguments) ->
                        method.getName().equals("lookup") ? bound.get(arguments[0].toString()) : null);
    }

    @Override
    public void createConnectionFactory(String name) {
        bound.put(name, provider.factory());
    }

    @Override
    public void createQueueConnectionFactory(String name) {
        bound.put(name, provider.factory());
    }

    @Override
    public void createTopicConnectionFactory(String name) {
        bound.put(name, provider.factory());
    }

    @Override
    public void createQueue(String name) {
        bound.put(name, provider.queues().apply(name + UUID.randomUUID()));
    }

    @Override
    public void createTopic(String name) {
        bound.put(name, provider.topics().apply(name));
    }

    @Override
    public void deleteQueue(String name) {
        bound.remove(name);
    }

    @Override
    public void deleteTopic(String name) {
        bound.remove(name);
    }

    @Override
    public void deleteConnectionFactory(String name) {
        bound.remove(name);
    }

    @Override
    public void deleteQueueConnectionFactory(String name) {
        bound.remove(name);
    }

    @Override
    public void deleteTopicConnectionFactory(String name) {
        bound.remove(name);
    }

    @Override
    public void startServer() {}

    @Override
    public void stopServer() {}

    @Override
    public void start() {}

    @Override
    public void stop() {}
}
