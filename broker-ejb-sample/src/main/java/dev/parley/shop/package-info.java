/**
 * A sample shop. Each order is one conversation group, with a dialog to inventory and one to payments.
 *
 * <p>Start reading at {@link dev.parley.shop.OrderService}. Every step changes the database and sends or receives in one
 * transaction, so none is lost or done twice.
 */
@NullMarked
package dev.parley.shop;

import org.jspecify.annotations.NullMarked;
