package dev.parley.adapter.server;

import java.util.List;
import javax.naming.InitialContext;
import javax.naming.NameNotFoundException;
import javax.naming.NamingException;

/** Looks up an object to which servers give different JNDI names. */
public final class ServerNames {

    private ServerNames() {}

    /**
     * The object at the first name that is bound.
     *
     * @throws NamingException if none is. It has the failure of each as a suppressed one.
     */
    @SuppressWarnings("BanJNDI") // The callers' names are fixed, and local to the server.
    public static Object lookUpFirst(List<String> names) throws NamingException {
        NamingException none = new NameNotFoundException("Nothing is bound at " + String.join(" or ", names));
        for (String name : names) {
            try {
                return InitialContext.doLookup(name);
            } catch (NamingException e) {
                none.addSuppressed(e);
            }
        }
        throw none;
    }
}
