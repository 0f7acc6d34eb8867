package dev.parley.testing;

/** An action that runs once: at {@link #close}, or else when the JVM exits. */
final class Cleanup implements AutoCloseable {

    private final Runnable action;
    private final Thread atExit;

    Cleanup(String name, Runnable action) {
        this.action = action;
        atExit = new Thread(action, name + "-cleanup");
        Runtime.getRuntime().addShutdownHook(atExit);
    }

    @Override
    public void close() {
        if (Runtime.getRuntime().removeShutdownHook(atExit)) {
            action.run();
        }
    }
}
