package dev.parley.engine.model;

/**
 * The file system that holds a store, in bytes.
 *
 * @param free what this process may still write
 */
public record DiskSpace(long free, long total) {}
