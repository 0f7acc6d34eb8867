/**
 * Parley's API: durable two-way dialogs between services, exactly once and in order.
 *
 * <p>Start at {@link dev.parley.BrokerConnectionFactory} to send, and at {@link dev.parley.DialogListener} to be
 * called when messages arrive. Applications implement {@code DialogListener} only; the other interfaces may gain
 * methods.
 */
@NullMarked
package dev.parley;

import org.jspecify.annotations.NullMarked;
