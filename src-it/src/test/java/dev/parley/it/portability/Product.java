package dev.parley.it.portability;

import dev.parley.it.server.Build;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The servers that the suite runs on. */
enum Product {
    WILDFLY_32,
    WILDFLY_39,
    WILDFLY_PREVIEW,
    LIBERTY,
    PAYARA;

    /** The one that the system property {@code server} names, or all if it is empty. */
    static List<Product> chosen() {
        String name = System.getProperty("server", "");
        List<Product> chosen = Stream.of(values())
                .filter(product -> name.isEmpty() || product.toString().equals(name))
                .toList();
        if (chosen.isEmpty()) {
            throw new IllegalArgumentException(
                    "There is no server '" + name + "'. Give one of " + List.of(values()) + ".");
        }
        return chosen;
    }

    Server create() {
        String name = "portability-" + this;
        return switch (this) {
            case WILDFLY_32 -> new WildFlyServer(name, distribution("wildfly32"));
            case WILDFLY_39 -> new WildFlyServer(name, Build.wildFly());
            case WILDFLY_PREVIEW -> new WildFlyServer(name, distribution("preview"));
            case LIBERTY -> new LibertyServer(name, distribution("liberty"));
            case PAYARA -> new PayaraServer(name, distribution("payara"));
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static Path distribution(String name) {
        return Path.of(System.getProperty(name + ".home"));
    }
}
