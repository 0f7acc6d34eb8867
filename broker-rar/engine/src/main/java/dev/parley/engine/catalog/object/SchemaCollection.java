package dev.parley.engine.catalog.object;

import dev.parley.engine.catalog.name.QualifiedName;

/** An XML schema collection: the XSD text that it was defined with, which may hold several schemas. */
public record SchemaCollection(int id, QualifiedName name, String source) implements CatalogObject {}
