package dev.parley.engine.catalog.object;

import dev.parley.engine.catalog.name.Name;

/** A remote service binding: dialogs to the service are secured with a certificate that the user owns. */
public record RemoteServiceBinding(int id, Name name, String service, int user, boolean anonymous)
        implements CatalogObject {}
