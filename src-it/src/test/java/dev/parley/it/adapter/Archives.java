package dev.parley.it.adapter;

import dev.parley.it.server.Build;
import java.io.File;
import java.net.URISyntaxException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.spec.ResourceAdapterArchive;
import org.jboss.shrinkwrap.api.spec.WebArchive;

/** The archives that the adapter's tests deploy. */
public final class Archives {
    public static final String SCRIPT = "META-INF/parley.sql";

    private Archives() {}

    public static ResourceAdapterArchive adapter() {
        return ShrinkWrap.createFromZipFile(
                ResourceAdapterArchive.class, Build.rar().toFile());
    }

    /** A web application that depends on the adapter, and on any further modules. */
    public static WebArchive war(String name, String... modules) {
        return ShrinkWrap.create(WebArchive.class, name + ".war").setManifest(manifest(modules));
    }

    public static StringAsset manifest(String... modules) {
        String more = Stream.of(modules).map(module -> ",\n  " + module).collect(Collectors.joining());
        return new StringAsset("Dependencies: deployment.parley.rar" + more + "\n");
    }

    public static File jarOf(Class<?> member) {
        try {
            return new File(
                    member.getProtectionDomain().getCodeSource().getLocation().toURI());
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }
}
