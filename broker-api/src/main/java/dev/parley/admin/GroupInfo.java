package dev.parley.admin;

import java.util.UUID;

/** A conversation group. */
public interface GroupInfo {

    /** The group's id. */
    UUID id();

    /** The name of the service that it belongs to. */
    String service();
}
