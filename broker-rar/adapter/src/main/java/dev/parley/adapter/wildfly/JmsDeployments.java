package dev.parley.adapter.wildfly;

import java.lang.reflect.Method;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells deployed applications by their class loaders. */
public final class JmsDeployments {

    private static final Logger LOG = LoggerFactory.getLogger(JmsDeployments.class);

    private static final String MODULE_LOADER = "org.jboss.modules.ModuleClassLoader";
    private static final String DEPLOYMENT = "deployment.";

    /** WildFly names the loader of an EAR's module after the EAR, as in deployment.shop.ear.orders.jar. */
    private static final Pattern EAR = Pattern.compile("(deployment\\..+?\\.ear)(\\..+\\.[jwr]ar)?");

    private JmsDeployments() {}

    public static boolean isApplication(ClassLoader loader) {
        return (!isModule(loader) || nameOf(loader).startsWith(DEPLOYMENT))
                && !isOrIsAbove(loader, ClassLoader.getSystemClassLoader())
                && !isOrIsAbove(loader, JmsDeployments.class.getClassLoader());
    }

    /** Whether the other loader is the application's, or on WildFly that of another part of its EAR. */
    public static boolean includes(ClassLoader application, @Nullable ClassLoader other) {
        if (other == null) {
            return false;
        }
        Matcher ours = EAR.matcher(nameOf(application));
        Matcher theirs = EAR.matcher(nameOf(other));
        return application.equals(other)
                || (ours.matches() && theirs.matches() && ours.group(1).equals(theirs.group(1)));
    }

    /** Only WildFly shows this. Its module loader forgets a deployment's module, or has a new one after a redeployment. */
    public static boolean isUndeployed(ClassLoader application) {
        if (!isModule(application) || !isApplication(application)) {
            return false;
        }
        try {
            Object module = application.getClass().getMethod("getModule").invoke(application);
            Method loaderOf = module.getClass().getMethod("getModuleLoader");
            Method find = loaderOf.getReturnType().getDeclaredMethod("findLoadedModuleLocal", String.class);
            find.setAccessible(true);
            return !module.equals(find.invoke(loaderOf.invoke(module), nameOf(application)));
        } catch (ReflectiveOperationException | RuntimeException e) {
            LOG.debug(
                    "The server does not show whether {} is still deployed, so its listeners go on.",
                    nameOf(application),
                    e);
            return false;
        }
    }

    private static boolean isModule(ClassLoader loader) {
        return loader.getClass().getName().equals(MODULE_LOADER);
    }

    private static boolean isOrIsAbove(ClassLoader loader, @Nullable ClassLoader other) {
        return other != null && (loader.equals(other) || isOrIsAbove(loader, other.getParent()));
    }

    private static String nameOf(ClassLoader loader) {
        return Objects.toString(loader.getName(), "");
    }
}
