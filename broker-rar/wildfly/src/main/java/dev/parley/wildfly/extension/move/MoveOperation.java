package dev.parley.wildfly.extension.move;

import org.jboss.as.controller.OperationContext;
import org.jboss.as.controller.registry.ManagementResourceRegistration;

public final class MoveOperation {
    private MoveOperation() {}

    public static void register(ManagementResourceRegistration subsystem) {}

    /** Called in the runtime stage of a boot. */
    public static void atBoot(OperationContext context) {}
}
