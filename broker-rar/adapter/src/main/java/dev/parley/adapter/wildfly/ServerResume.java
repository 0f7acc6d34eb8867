package dev.parley.adapter.wildfly;

/** Tells whether WildFly is activating a listener because it resumes, and not because the bean is being deployed. */
public final class ServerResume {

    private static final String PACKAGE = "org.jboss.as.server.suspend.";

    private ServerResume() {}

    /** The server makes the same call in both cases, so only the thread's stack tells them apart. */
    public static boolean isOnThisThread() {
        return StackWalker.getInstance()
                .walk(frames -> frames.anyMatch(frame -> frame.getClassName().startsWith(PACKAGE)));
    }

    static void probe() throws ReflectiveOperationException {
        ServerModules.load("org.jboss.as.server", PACKAGE + "SuspendController");
    }
}
