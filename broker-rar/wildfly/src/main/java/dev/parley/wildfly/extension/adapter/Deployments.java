package dev.parley.wildfly.extension.adapter;

import org.jboss.as.server.deployment.Attachments;
import org.jboss.as.server.deployment.DeploymentUnit;

/** Tells which deployments start after the adapter's pools, and so stop before them. */
public final class Deployments {
    private Deployments() {}

    /** The broker's own store may need a JDBC driver or a datasource, until the broker has closed. */
    public static boolean needsPools(DeploymentUnit unit) {
        return !AdapterDeployment.is(unit) && !isDriver(unit) && !unit.getName().endsWith("-ds.xml");
    }

    private static boolean isDriver(DeploymentUnit unit) {
        return unit.getParent() == null
                && unit.getName().endsWith(".jar")
                && unit.getAttachment(Attachments.DEPLOYMENT_ROOT)
                        .getRoot()
                        .getChild("META-INF/services/java.sql.Driver")
                        .exists();
    }
}
