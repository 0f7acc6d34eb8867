package dev.parley.engine.inspect;

import dev.parley.engine.catalog.Router;
import dev.parley.engine.model.ConversationEndpoint;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What is needed to choose a route for a dialog.
 *
 * @param broker the broker instance that the dialog names, if any
 * @param conversation chooses among routes that are equally good
 */
public record DialogTarget(String service, @Nullable String broker, UUID conversation) {

    static DialogTarget of(ConversationEndpoint.Terms terms) {
        return new DialogTarget(terms.farService(), terms.farBroker(), terms.conversation());
    }

    public Router.Way wayBy(Router router) {
        return router.to(service, broker, conversation);
    }
}
