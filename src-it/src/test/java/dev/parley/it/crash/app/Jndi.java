package dev.parley.it.crash.app;

import javax.naming.InitialContext;
import javax.naming.NamingException;

/** Looks up the server's own objects, for code that is not a bean. */
final class Jndi {
    private Jndi() {}

    @SuppressWarnings("BanJNDI") // Fixed names, local to the server.
    static <T> T lookup(Class<T> type, String name) throws NamingException {
        return type.cast(InitialContext.doLookup(name));
    }
}
