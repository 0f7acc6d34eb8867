package dev.parley.it.postgres.jms;

import java.io.Serializable;

/** A message class, which an EAR may keep in a library. */
public record Crate(String name) implements Serializable {}
