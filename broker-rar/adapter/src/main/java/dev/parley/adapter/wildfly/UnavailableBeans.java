package dev.parley.adapter.wildfly;

import java.util.Set;

/** How WildFly refuses a call while it is suspended, or is stopping the bean. */
public final class UnavailableBeans {

    /** The names of the exceptions' classes. */
    public static final Set<String> EXCEPTIONS = Set.of(
            "org.jboss.as.ejb3.component.EJBComponentUnavailableException",
            "org.jboss.as.ee.component.ComponentIsStoppedException");

    private static final String EJB_MODULE = "org.jboss.as.ejb3";

    private UnavailableBeans() {}

    /** A server that was built without EJB has no message-driven beans, and so needs none of these classes. */
    static void probe() throws ReflectiveOperationException {
        if (ServerModules.has(EJB_MODULE)) {
            for (String name : EXCEPTIONS) {
                ServerModules.load(EJB_MODULE, name);
            }
        }
    }
}
