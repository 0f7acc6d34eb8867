package dev.parley.adapter.wildfly;

import jakarta.resource.spi.ResourceAdapter;

/** Finds WildFly's own classes, most of which a deployment cannot see, through JBoss Modules. */
final class ServerModules {

    private ServerModules() {}

    /** A class of Narayana, by its name after {@code com.arjuna.ats.}. */
    static Class<?> narayana(String name) throws ReflectiveOperationException {
        return load("org.jboss.jts", "com.arjuna.ats." + name);
    }

    static Class<?> load(String module, String name) throws ReflectiveOperationException {
        return Class.forName(name, false, loaderOf(module));
    }

    static boolean has(String module) {
        try {
            loaderOf(module);
            return true;
        } catch (ReflectiveOperationException absent) {
            return false;
        }
    }

    private static ClassLoader loaderOf(String name) throws ReflectiveOperationException {
        // The server provides the Jakarta API, so its class loader belongs to one of the server's modules.
        Object modules = get(get(ResourceAdapter.class.getClassLoader(), "getModule"), "getModuleLoader");
        Object module = modules.getClass().getMethod("loadModule", String.class).invoke(modules, name);
        return (ClassLoader) get(module, "getClassLoader");
    }

    private static Object get(Object owner, String getter) throws ReflectiveOperationException {
        return owner.getClass().getMethod(getter).invoke(owner);
    }
}
