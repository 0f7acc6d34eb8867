package dev.parley.it.portability;

import dev.parley.it.server.Build;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;

/** The servers that the suite runs on. */
enum Product {
    WILDFLY_32(name -> new WildFlyServer(name, distribution("wildfly32"))),
    WILDFLY_39(name -> new WildFlyServer(name, Build.wildFly())),
    WILDFLY_PREVIEW(name -> new WildFlyServer(name, distribution("preview"))),
    LIBERTY(name -> new LibertyServer(name, distribution("liberty"))),
    PAYARA(name -> new PayaraServer(name, distribution("payara")));

    private final Function<String, Server> server;

    Product(Function<String, Server> server) {
        this.server = server;
    }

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
        return server.apply("portability-" + this);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static Path distribution(String name) {
        return Path.of(System.getProperty(name + ".home"));
    }
}
