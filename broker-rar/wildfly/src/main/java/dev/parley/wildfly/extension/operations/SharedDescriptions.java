package dev.parley.wildfly.extension.operations;

import dev.parley.wildfly.extension.model.Subsystem;
import java.util.Locale;
import java.util.ResourceBundle;
import org.jboss.as.controller.descriptions.StandardResourceDescriptionResolver;

/** The operations' texts. A parameter that means the same in several operations is described once, as {@code parameter.NAME}. */
final class SharedDescriptions extends StandardResourceDescriptionResolver {
    SharedDescriptions() {
        super(
                Subsystem.NAME,
                SharedDescriptions.class.getPackageName() + ".Descriptions",
                SharedDescriptions.class.getClassLoader());
    }

    @Override
    public String getOperationParameterDescription(
            String operation, String parameter, Locale locale, ResourceBundle bundle) {
        String own = getBundleKey(operation, parameter);
        return bundle.getString(bundle.containsKey(own) ? own : "parameter." + parameter);
    }
}
