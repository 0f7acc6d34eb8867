package dev.parley.it.server;

import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.LauncherSessionListener;

/** Gives Arquillian's server free ports and a directory of its own, before {@code arquillian.xml} is read. */
public class ManagedServerSetup implements LauncherSessionListener {
    @Override
    public void launcherSessionOpened(LauncherSession session) {
        if (System.getProperty("wildfly.home") == null) {
            return; // Unit tests have no server.
        }
        Ports ports = Ports.reserve();
        System.setProperty(
                "managed.directory",
                BaseDirectory.empty("fork-" + Ports.FORK + "/arquillian").toString());
        System.setProperty("managed.managementPort", String.valueOf(ports.management()));
        System.setProperty("managed.jvmOptions", String.join(" ", WildFly.JVM_OPTIONS) + " " + ports.jvmOption());
    }
}
