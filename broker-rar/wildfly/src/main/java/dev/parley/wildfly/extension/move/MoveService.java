package dev.parley.wildfly.extension.move;

import dev.parley.wildfly.extension.adapter.ApiProcessors;
import dev.parley.wildfly.extension.adapter.InstalledAdapter;
import dev.parley.wildfly.extension.model.ArtemisLeftovers;
import dev.parley.wildfly.spi.MessageImport;
import jakarta.jms.ConnectionFactory;
import jakarta.transaction.TransactionManager;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.activemq.artemis.core.server.ActiveMQServer;
import org.jboss.as.controller.OperationContext;
import org.jboss.as.controller.OperationFailedException;
import org.jboss.as.naming.ManagedReferenceFactory;
import org.jboss.as.naming.deployment.ContextNames;
import org.jboss.logging.Logger;
import org.jboss.msc.Service;
import org.jboss.msc.service.ServiceBuilder;
import org.jboss.msc.service.ServiceName;
import org.jboss.msc.service.StartContext;
import org.jboss.msc.service.StopContext;
import org.jspecify.annotations.Nullable;
import org.wildfly.extension.messaging.activemq.ActiveMQBroker;
import org.wildfly.extension.messaging.activemq.MessagingServices;

/** The server's service that is up once Artemis and Parley are, and once an ordinary boot has moved what it can. */
final class MoveService implements Service {
    static final ServiceName NAME = ServiceName.of("parley", "move");

    private static final Logger LOG = Logger.getLogger(MoveService.class.getPackageName());

    /** Null unless the service is up. */
    private static volatile @Nullable MoveService started;

    private final boolean movesAtStart;
    private final Supplier<InstalledAdapter> adapter;
    private final Supplier<ActiveMQBroker> artemis;
    private final Supplier<ManagedReferenceFactory> artemisPool;
    private final Supplier<ManagedReferenceFactory> transactions;

    private volatile boolean movedAll;

    private MoveService(ServiceBuilder<?> service, boolean movesAtStart) {
        this.movesAtStart = movesAtStart;
        adapter = service.requires(InstalledAdapter.SERVICE);
        artemis = service.requires(MessagingServices.getActiveMQServiceName(ArtemisLeftovers.SERVER));
        artemisPool = service.requires(binder(ArtemisLeftovers.FACTORY));
        transactions = service.requires(binder("java:/TransactionManager"));
        ApiProcessors.POOLS.forEach(pool -> service.requires(binder(pool)));
    }

    static void install(OperationContext context, boolean movesAtStart) {
        ServiceBuilder<?> service = context.getCapabilityServiceTarget().addService();
        service.provides(NAME);
        service.setInstance(new MoveService(service, movesAtStart)).install();
    }

    static boolean hasMovedAll() {
        MoveService service = started;
        return service != null && service.movedAll;
    }

    /** Unlike a boot, an operation has no time limit. */
    static void runForScript() throws OperationFailedException {
        MoveService service = started;
        if (service == null) {
            throw new OperationFailedException(
                    "Artemis or Parley has not started, so nothing has moved. The server's log has the cause.");
        }
        // An embedded server discards System.out, and an operation's result would come only at its end.
        PrintStream terminal = new PrintStream(new FileOutputStream(FileDescriptor.out), true);
        Optional<String> unfinished = service.move(line -> {
            LOG.info(line);
            terminal.println(line);
        });
        if (unfinished.isPresent()) {
            throw new OperationFailedException(unfinished.get() + " Then run this command again.");
        }
    }

    @Override
    public void start(StartContext context) {
        started = this;
        if (movesAtStart) {
            context.asynchronous();
            new Thread(() -> moveAtBoot(context), "parley-move").start();
        }
    }

    @Override
    public void stop(StopContext context) {
        started = null;
    }

    private void moveAtBoot(StartContext context) {
        try {
            LOG.info("Applications start after the messages that wait in Artemis have moved to Parley.");
            Optional<String> unfinished = move(LOG::info);
            movedAll = unfinished.isEmpty();
            if (unfinished.isPresent()) {
                LOG.errorf(
                        "No application starts before the move is over. %s Then reload the server, or stop it and run %s. To give those messages up, run %s:remove and reload.",
                        unfinished.get(), ArtemisLeftovers.COMMAND, ArtemisLeftovers.SERVER.toCLIStyleString());
            } else {
                LOG.infof(
                        "Artemis is empty. To take it out of the configuration, stop the server and run %s",
                        ArtemisLeftovers.COMMAND);
            }
        } finally {
            context.complete();
        }
    }

    private Optional<String> move(Consumer<String> progress) {
        Thread thread = Thread.currentThread();
        ClassLoader own = thread.getContextClassLoader();
        thread.setContextClassLoader(adapter.get().module().getClassLoader());
        try {
            ActiveMQServer server = (ActiveMQServer) artemis.get().getDelegate();
            MessageImport parley = adapter.get().get(MessageImport.class);
            return new Move(
                            server,
                            parley,
                            (TransactionManager) bound(transactions),
                            new InDoubt(
                                    server, (ConnectionFactory) bound(artemisPool), parley.resourceName(), progress),
                            progress)
                    .run();
        } finally {
            thread.setContextClassLoader(own);
        }
    }

    private static Object bound(Supplier<ManagedReferenceFactory> binding) {
        return binding.get().getReference().getInstance();
    }

    private static ServiceName binder(String name) {
        return ContextNames.bindInfoFor(name).getBinderServiceName();
    }
}
