package dev.parley;

import dev.parley.admin.BrokerRepairs;
import dev.parley.admin.BrokerViews;
import java.nio.file.Path;

/**
 * The way in to a broker. In WildFly it is bound at {@code java:/parley/ConnectionFactory}. Thread-safe.
 *
 * <p>Changes to definitions commit on their own, whatever transaction the caller is in.
 */
public interface BrokerConnectionFactory {

    /**
     * Opens a session. In a server, it joins the caller's JTA transaction if there is one.
     *
     * <p>It runs as the user that the server signs this factory on as, else as the {@code EXECUTE AS} user of the
     * delivery that its thread is in, else as the owner, who may do everything.
     *
     * @throws BrokerException {@link BrokerException#LOGIN_FAILED} if the server's sign-on is wrong, or if it would be
     *     the owner for want of a user and the setting {@code requireUser} is on
     */
    BrokerSession createSession();

    /**
     * Opens a session that has the permissions of a login's user. If the server signs this factory on, that counts
     * instead.
     *
     * @throws BrokerException {@link BrokerException#LOGIN_FAILED} if the login or the password is wrong
     */
    BrokerSession createSession(String login, String password);

    /**
     * Applies every {@code META-INF/parley.sql} that the thread's context class loader can see.
     *
     * <p>A server does this by itself before an application's first session or delivery. An application without
     * message-driven beans calls it from a {@code @Startup} bean, so that a bad script fails the deployment.
     *
     * @throws BrokerException if there is no such script, or one is wrong; nothing has changed then
     * @see #applyDefinitions(Path)
     */
    void applyDefinitions();

    /**
     * Applies a script of definitions, whole or not at all. What matches is left alone, what the script has changed is
     * altered, and nothing is dropped, so it is safe to call at every start.
     *
     * @throws BrokerException with file, line and column, if the script is wrong; nothing has changed then
     */
    void applyDefinitions(Path script);

    /**
     * Runs T-SQL definition statements as written, such as {@code ALTER QUEUE OrderQueue WITH STATUS = ON}, all or
     * none. Unlike {@link #applyDefinitions(Path)}, creating an object that exists is an error.
     *
     * @throws BrokerException with line and column, if a statement is wrong; nothing has changed then
     */
    void execute(String statements);

    /** What the broker holds, for operators. */
    BrokerViews views();

    /** What operators can do about poison messages. */
    BrokerRepairs repairs();
}
