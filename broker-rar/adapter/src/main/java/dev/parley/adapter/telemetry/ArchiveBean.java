package dev.parley.adapter.telemetry;

import jakarta.enterprise.context.Dependent;

/**
 * Makes the archive a CDI deployment, as WildFly offers its telemetry only to those. Unlike a {@code beans.xml}, it does
 * not reach the applications that depend on the archive.
 */
@Dependent
public class ArchiveBean {}
