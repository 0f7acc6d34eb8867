package dev.parley.it.benchmark.deployment;

import dev.parley.it.server.Build;
import dev.parley.it.server.Management;
import dev.parley.it.server.WildFly;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Boots the benchmark's servers. */
public final class TunedServers {
    /** Further options for a server's JVM, such as a profiler's. */
    private static final List<String> OPTIONS = Stream.of(
                    System.getProperty("serverOptions", "").split(" ", -1))
            .filter(option -> !option.isEmpty())
            .toList();

    private TunedServers() {}

    /** With the fastest transaction log and journals. Returns those of the journals that work on this machine. */
    public static List<Journal> start(WildFly server, Consumer<Management> configuration) {
        server.property("HornetqJournalEnvironmentBean.bufferFlushesPerSecond", 20_000);
        return startWithFileLog(server, management -> {
            management.write("/subsystem=transactions", "use-journal-store", true);
            management.write("/subsystem=transactions", "journal-store-enable-async-io", true);
            configuration.accept(management);
        });
    }

    /** As {@link #start}, but the transaction log is left as it ships. */
    public static List<Journal> startWithFileLog(WildFly server, Consumer<Management> configuration) {
        startStock(server, management -> {
            Journal.TUNED.forEach(journal -> journal.addTo(management));
            configuration.accept(management);
        });
        List<Journal> journals = Journal.TUNED.stream()
                .filter(journal -> journal.worksIn(server.management()))
                .toList();
        if (!journals.contains(Journal.ASYNCIO)) {
            System.out.println("Artemis cannot use libaio here, so only its NIO journal is measured");
        }
        return journals;
    }

    /** The configuration is changed during a first boot, before the adapter is there. */
    public static void startStock(WildFly server, Consumer<Management> configuration) {
        configuration.accept(server.start().management());
        server.stop();
        withParley(server).start();
    }

    /** The adapter, the heap, and the optimising compiler that the tests' servers go without. */
    public static WildFly withParley(WildFly server) {
        return server.jvmOptions(Stream.concat(Stream.of("-Xms2g", "-Xmx2g"), OPTIONS.stream())
                        .toArray(String[]::new))
                .copyIn(Build.rar());
    }

    /** A profiler writes its file when the JVM exits in good order, and closing a server kills it. */
    public static void stopIfProfiled(WildFly server) {
        if (!OPTIONS.isEmpty()) {
            server.stop();
        }
    }
}
