package dev.parley.engine.provider;

import javax.naming.NamingException;
import org.jspecify.annotations.Nullable;

/** What a store on the application's datasource needs of the server. Thread-safe. */
public interface ApplicationServer {

    /** Work that may throw the store's own checked exception. */
    interface Call<T extends @Nullable Object, E extends Exception> {
        T make() throws E;
    }

    /** Looks up one of the server's global JNDI names. */
    Object lookUp(String name) throws NamingException;

    /** Makes the call with the thread's JTA transaction suspended. */
    <T extends @Nullable Object, E extends Exception> T outsideTransaction(Call<T, E> call) throws E;
}
