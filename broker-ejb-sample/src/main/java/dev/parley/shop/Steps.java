package dev.parley.shop;

import java.util.UUID;
import java.util.logging.Logger;

/** Logs each step as it is tried. A step whose transaction rolls back shows again. */
final class Steps {
    private static final Logger LOG = Logger.getLogger("shop");

    private Steps() {}

    static void log(UUID order, String service, String step) {
        LOG.info(() -> "Order %s  %-9s  %s".formatted(order, service, step));
    }
}
