package dev.parley.runtime.broker;

import dev.parley.BrokerException;
import dev.parley.engine.provider.StoreLocation;
import dev.parley.engine.provider.StoreOpener;
import dev.parley.engine.provider.StoreProviders;
import dev.parley.engine.trace.Tracing;
import dev.parley.runtime.config.NamedValues;
import dev.parley.runtime.config.Settings;
import dev.parley.runtime.outbox.OutboxSource;
import dev.parley.runtime.shared.ContainerServices;
import dev.parley.runtime.tracing.TracingSetting;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.ServiceLoader;
import java.util.concurrent.Executor;
import java.util.function.UnaryOperator;

/** Opens a broker on the store that its settings name. */
public final class Brokers {

    private static final String AMQP_PACKAGE = "dev.parley.amqp";

    private Brokers() {}

    /**
     * A database that is down is waited for in the background.
     *
     * @param clock for timers, lifetimes and back-off
     * @throws BrokerException if the store refuses at once, and waiting would not help
     */
    public static RetryingStart<Broker> open(Settings settings, Host host, InstantSource clock) {
        return open(settings, host, clock, UnaryOperator.identity());
    }

    /** As {@link #open}, sets tracing up, starts each {@link BrokerPlugin}, and drains the outboxes. It is for a broker that runs longer than one command. */
    public static RetryingStart<Broker> serve(Settings settings, Host host, InstantSource clock) {
        requireAmqpModule(settings.values().all());
        List<OutboxSource> outboxes = OutboxSource.of(settings.values(), host::lookUp);
        Tracing tracing = TracingSetting.resolve(settings.values().all(), host.tracing());
        return open(settings, host, clock, broker -> {
            broker.engine().transactions().traceWith(tracing);
            return served(broker, host.threads(), settings, outboxes);
        });
    }

    /** Without its plugin, nothing would read the setting, and the broker would open with no port. */
    private static void requireAmqpModule(NamedValues values) {
        if (values.text("amqpPort").isPresent()
                && plugins().stream()
                        .noneMatch(plugin -> plugin.type().getPackageName().equals(AMQP_PACKAGE))) {
            throw values.wrong(
                    "amqpPort",
                    "is set, but the AMQP module is missing. Add dev.parley:parley-amqp to the class path, or remove the setting");
        }
    }

    private static ServiceLoader<BrokerPlugin> plugins() {
        return ServiceLoader.load(BrokerPlugin.class, BrokerPlugin.class.getClassLoader());
    }

    private static Broker served(Broker broker, Executor threads, Settings settings, List<OutboxSource> outboxes) {
        try {
            for (BrokerPlugin plugin : plugins()) {
                broker.beforeClosing(plugin.start(broker, threads, settings));
            }
            outboxes.forEach(outbox -> broker.drain(outbox, threads));
            return broker;
        } catch (RuntimeException | Error e) {
            broker.close();
            throw e;
        }
    }

    private static RetryingStart<Broker> open(
            Settings settings, Host host, InstantSource clock, UnaryOperator<Broker> opened) {
        Executor threads = host.threads();
        BrokerEnvironment environment = new BrokerEnvironment(
                settings.limits(),
                settings.keyFile(),
                settings.scriptEncoding(),
                clock,
                threads,
                () -> host.network(clock),
                host.isVisiting());
        if (settings.location() instanceof StoreLocation.Url url) {
            StoreOpener store = StoreProviders.database().opener(url, host.commitsInTwoPhases(), host.node(), threads);
            return new RetryingStart<>(
                            () -> opened.apply(Broker.open(store.open().store(), environment)), Broker::close)
                    .ifItNeverStarts(store::abandon)
                    .start(threads);
        }
        if (settings.location() instanceof StoreLocation.Datasource datasource) {
            ContainerServices container = host.container();
            StoreOpener store = StoreProviders.database().opener(datasource, container, host.node(), threads);
            // The datasource may be deployed with an application that is itself waiting for this adapter.
            return new RetryingStart<>(
                            () -> opened.apply(Broker.open(store.open(), container, environment)), Broker::close)
                    .ifItNeverStarts(store::abandon)
                    .startInBackground(threads);
        }
        Path directory = ((StoreLocation.Directory) settings.location()).path();
        return new RetryingStart<>(
                        () -> opened.apply(Broker.open(StoreProviders.embedded().open(directory), environment)),
                        Broker::close)
                .start(threads);
    }
}
