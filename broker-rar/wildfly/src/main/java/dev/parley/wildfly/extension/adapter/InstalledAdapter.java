package dev.parley.wildfly.extension.adapter;

import static java.util.Objects.requireNonNull;

import dev.parley.wildfly.extension.model.SettingAttributes;
import dev.parley.wildfly.spi.AdapterSetup;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jboss.as.controller.AttributeDefinition;
import org.jboss.as.controller.ObjectTypeAttributeDefinition;
import org.jboss.as.controller.OperationContext;
import org.jboss.as.controller.OperationFailedException;
import org.jboss.as.controller.security.CredentialReference;
import org.jboss.as.server.moduleservice.ServiceModuleLoader;
import org.jboss.dmr.ModelNode;
import org.jboss.modules.Module;
import org.jboss.msc.Service;
import org.jboss.msc.service.ServiceBuilder;
import org.jboss.msc.service.ServiceName;
import org.jboss.msc.service.StartContext;
import org.jboss.msc.service.StartException;
import org.jboss.msc.service.StopContext;
import org.wildfly.common.function.ExceptionSupplier;
import org.wildfly.security.credential.PasswordCredential;
import org.wildfly.security.credential.source.CredentialSource;
import org.wildfly.security.password.interfaces.ClearPassword;

/** The adapter's classes, once they have the subsystem's settings. Its broker starts after that. */
public record InstalledAdapter(Module module) {
    /** The server's service whose value this is. */
    public static final ServiceName SERVICE = ServiceName.of("parley", "adapter");

    /** The adapter's implementation of one of the interfaces in {@link dev.parley.wildfly.spi}. */
    public <T> T get(Class<T> type) {
        return module.loadService(type).findFirst().orElseThrow();
    }

    public static void install(OperationContext context, ModelNode model) throws OperationFailedException {
        Map<String, String> settings = new HashMap<>();
        for (Map.Entry<String, AttributeDefinition> plain : SettingAttributes.PLAIN.entrySet()) {
            ModelNode value = plain.getValue().resolveModelAttribute(context, model);
            if (value.isDefined()) {
                settings.put(plain.getKey(), value.asString());
            }
        }
        BootableJar.requireLastingData(context, settings);
        UnmovedJournal.refuse(context, model);
        ServiceBuilder<?> service = context.getCapabilityServiceTarget().addService();
        Map<String, ExceptionSupplier<CredentialSource, Exception>> secrets = new HashMap<>();
        for (Map.Entry<String, ObjectTypeAttributeDefinition> secret : SettingAttributes.SECRET.entrySet()) {
            if (model.hasDefined(secret.getValue().getName())) {
                secrets.put(
                        secret.getKey(),
                        CredentialReference.getCredentialSourceSupplier(context, secret.getValue(), model, service));
            }
        }
        Supplier<Module> module = service.requires(ServiceModuleLoader.moduleServiceName(AdapterDeployment.MODULE));
        service.setInstance(new Configuring(settings, secrets, module, service.provides(SERVICE)))
                .install();
    }

    private record Configuring(
            Map<String, String> settings,
            Map<String, ExceptionSupplier<CredentialSource, Exception>> secrets,
            Supplier<Module> module,
            Consumer<InstalledAdapter> result)
            implements Service {
        @Override
        public void start(StartContext context) throws StartException {
            Map<String, String> all = new HashMap<>(settings);
            for (String setting : secrets.keySet()) {
                all.put(setting, reveal(setting));
            }
            InstalledAdapter adapter = new InstalledAdapter(module.get());
            adapter.get(AdapterSetup.class).configure(all);
            result.accept(adapter);
        }

        @Override
        public void stop(StopContext context) {}

        /** A record's own text would show the settings. */
        @Override
        public String toString() {
            return SERVICE.toString();
        }

        private String reveal(String setting) throws StartException {
            String problem = "Parley finds no password in its attribute '%s'. Check the credential store and the alias."
                    .formatted(requireNonNull(SettingAttributes.SECRET.get(setting))
                            .getName());
            PasswordCredential credential;
            try {
                credential = requireNonNull(secrets.get(setting)).get().getCredential(PasswordCredential.class);
            } catch (Exception e) {
                throw new StartException(problem, e);
            }
            if (credential != null && credential.getPassword() instanceof ClearPassword clear) {
                return new String(clear.getPassword());
            }
            throw new StartException(problem);
        }
    }
}
