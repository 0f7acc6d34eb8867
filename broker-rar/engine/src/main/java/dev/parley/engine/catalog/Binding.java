package dev.parley.engine.catalog;

/** A remote service binding: dialogs to the service are secured with a certificate that the user owns. */
public record Binding(int id, Name name, String service, int user, boolean anonymous) implements Defined {}
