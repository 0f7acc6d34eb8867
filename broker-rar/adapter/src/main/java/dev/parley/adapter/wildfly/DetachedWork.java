package dev.parley.adapter.wildfly;

import static java.lang.invoke.MethodType.methodType;
import static java.util.Objects.requireNonNullElseGet;

import jakarta.resource.spi.ResourceAdapter;
import jakarta.resource.spi.work.Work;
import jakarta.resource.spi.work.WorkException;
import jakarta.resource.spi.work.WorkManager;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a task on the server's work manager, and leaves no reference to the adapter or an application behind.
 *
 * <p>Each of WildFly's pooled threads keeps its first Work object for life, with the context class loader of the thread
 * that scheduled it. A Work of one of Parley's classes would thus keep an undeployed adapter in memory. So the server
 * gets only objects of JDK classes. They reach the task through a slot, which is emptied after the run.
 */
public final class DetachedWork implements InvocationHandler {
    private static final Logger LOG = LoggerFactory.getLogger(DetachedWork.class);
    private static final MethodHandle THROUGH_SLOT = throughSlot();

    /** Carriers are used again, since making one takes longer than the rest of a reader's start. */
    private static final Queue<Carrier> IDLE_CARRIERS = new ConcurrentLinkedQueue<>();

    /** The Work object that the server gets, and the slot through which it reaches its current task. */
    private record Carrier(Work work, AtomicReference<@Nullable InvocationHandler> slot) {
        static Carrier make() {
            AtomicReference<@Nullable InvocationHandler> slot = new AtomicReference<>();
            InvocationHandler handler =
                    MethodHandleProxies.asInterfaceInstance(InvocationHandler.class, THROUGH_SLOT.bindTo(slot));
            return new Carrier(
                    (Work) Proxy.newProxyInstance(Work.class.getClassLoader(), new Class<?>[] {Work.class}, handler),
                    slot);
        }
    }

    private final Carrier carrier = requireNonNullElseGet(IDLE_CARRIERS.poll(), Carrier::make);
    private final Runnable task;
    private final ClassLoader contextLoader;

    private DetachedWork(Runnable task, ClassLoader contextLoader) {
        this.task = task;
        this.contextLoader = contextLoader;
    }

    public static void schedule(Runnable task, ClassLoader contextLoader, WorkManager workManager)
            throws WorkException {
        ClassLoader callers = swapContextLoader(Work.class.getClassLoader());
        try {
            new DetachedWork(task, contextLoader).handTo(workManager);
        } finally {
            swapContextLoader(callers);
        }
    }

    private void handTo(WorkManager workManager) throws WorkException {
        carrier.slot().set(this);
        try {
            workManager.scheduleWork(carrier.work());
        } catch (WorkException | RuntimeException e) {
            // A server thread may still refer to this carrier from an earlier task, so the slot is emptied.
            carrier.slot().compareAndSet(this, null);
            throw e;
        }
    }

    /**
     * Clears the work manager's reference to an adapter that has stopped. WildFly leaves it set, and its pooled threads
     * still refer to the work manager.
     */
    public static void forgetAdapter(WorkManager workManager) {
        try {
            adapterSetter(workManager).invoke(workManager, (Object) null);
        } catch (ReflectiveOperationException otherServer) {
            LOG.debug("{} cannot be told to forget the adapter.", workManager, otherServer);
        }
    }

    static Method adapterSetter(WorkManager workManager) throws NoSuchMethodException {
        return workManager.getClass().getMethod("setResourceAdapter", ResourceAdapter.class);
    }

    /**
     * Handles a call on the Work. {@code release} is ignored: tasks end when the broker closes, which another adapter may
     * still be using.
     */
    @Override
    public @Nullable Object invoke(Object work, Method method, Object[] arguments) throws ReflectiveOperationException {
        if (method.getName().equals("run")) {
            run();
        }
        return method.getDeclaringClass() == Object.class ? method.invoke(task, arguments) : null;
    }

    private void run() {
        ClassLoader servers = swapContextLoader(contextLoader);
        try {
            task.run();
        } finally {
            swapContextLoader(servers);
            carrier.slot().set(null);
            IDLE_CARRIERS.add(carrier);
        }
    }

    private static ClassLoader swapContextLoader(ClassLoader next) {
        Thread thread = Thread.currentThread();
        ClassLoader previous = thread.getContextClassLoader();
        thread.setContextClassLoader(next);
        return previous;
    }

    /** Passes a call to the handler that is in the slot, and answers null if the slot is empty. */
    private static MethodHandle throughSlot() {
        MethodHandles.Lookup jdk = MethodHandles.publicLookup();
        try {
            MethodHandle get = jdk.findVirtual(AtomicReference.class, "get", methodType(Object.class));
            MethodHandle isNull = jdk.findStatic(Objects.class, "isNull", methodType(boolean.class, Object.class));
            MethodHandle invoke = jdk.findVirtual(
                    InvocationHandler.class,
                    "invoke",
                    methodType(Object.class, Object.class, Method.class, Object[].class));
            MethodType call = invoke.type().changeParameterType(0, Object.class);
            return MethodHandles.filterArguments(
                    MethodHandles.guardWithTest(isNull, MethodHandles.empty(call), invoke.asType(call)), 0, get);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("The JDK lacks one of its own methods.", e);
        }
    }
}
