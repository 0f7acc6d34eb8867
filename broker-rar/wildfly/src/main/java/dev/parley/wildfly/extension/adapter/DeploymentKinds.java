package dev.parley.wildfly.extension.adapter;

import static org.jboss.as.ee.component.Attachments.EE_MODULE_DESCRIPTION;

import java.util.Optional;
import org.jboss.as.ee.component.EEModuleDescription;
import org.jboss.as.server.deployment.Attachments;
import org.jboss.as.server.deployment.DeploymentUnit;
import org.jboss.as.weld.Capabilities;
import org.jboss.as.weld.WeldCapability;

/** Tells what kind a deployment is. What it has in beans is known only after the phase {@code PARSE}. */
public final class DeploymentKinds {
    private DeploymentKinds() {}

    /**
     * Whether it starts after the adapter's pools, and so stops before them. The broker's own store may need a JDBC driver or a
     * datasource until the broker has closed.
     */
    public static boolean needsPools(DeploymentUnit unit) {
        return !AdapterDeployment.is(unit)
                && !unit.getName().endsWith("-ds.xml")
                && (!hasDriver(unit) || hasBeans(unit));
    }

    /**
     * Whether it is an application, as far as that is known before its beans are. Parley's store and the recovery of
     * transactions may need the others: adapters, datasources and JDBC drivers.
     */
    public static boolean isApplicationByName(DeploymentUnit unit) {
        String name = unit.getName();
        return unit.getParent() == null && !hasDriver(unit) && !name.endsWith(".rar") && !name.endsWith(".xml");
    }

    public static boolean hasDriver(DeploymentUnit unit) {
        return unit.getParent() == null
                && unit.getName().endsWith(".jar")
                && unit.getAttachment(Attachments.DEPLOYMENT_ROOT)
                        .getRoot()
                        .getChild("META-INF/services/java.sql.Driver")
                        .exists();
    }

    public static boolean hasBeans(DeploymentUnit unit) {
        EEModuleDescription module = unit.getAttachment(EE_MODULE_DESCRIPTION);
        return (module != null && !module.getComponentDescriptions().isEmpty())
                || weldOf(unit).isPresent();
    }

    /** Empty unless the deployment uses CDI. */
    static Optional<WeldCapability> weldOf(DeploymentUnit unit) {
        return unit.getAttachment(Attachments.CAPABILITY_SERVICE_SUPPORT)
                .getOptionalCapabilityRuntimeAPI(Capabilities.WELD_CAPABILITY_NAME, WeldCapability.class)
                .filter(weld -> weld.isPartOfWeldDeployment(unit));
    }
}
