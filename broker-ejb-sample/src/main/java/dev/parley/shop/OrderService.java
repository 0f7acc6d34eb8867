package dev.parley.shop;

import dev.parley.BrokerConnectionFactory;
import dev.parley.BrokerSession;
import dev.parley.Delivery;
import dev.parley.Dialog;
import jakarta.annotation.Resource;
import jakarta.ejb.Stateless;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;

/** Takes an order through its steps: reserve the goods, charge for them, then confirm or undo. */
@Stateless
public class OrderService {
    private static final Duration DEADLINE = Duration.ofSeconds(Long.getLong("shop.deadlineSeconds", 3600));

    @Resource(lookup = "java:/parley/ConnectionFactory")
    BrokerConnectionFactory broker;

    @PersistenceContext
    EntityManager database;

    public Order place(String sku, int quantity) {
        try (BrokerSession session = broker.createSession()) {
            Dialog inventory = session.dialog()
                    .from("//shop/Orders")
                    .to("//shop/Inventory")
                    .on("//shop/Reserving")
                    .begin();
            Order order = new Order(inventory, sku, quantity);
            database.persist(order);
            inventory.send(Messages.RESERVE, Messages.write(new Messages.Reserve(order.id, sku, quantity)));
            inventory.setTimer(DEADLINE);
            Steps.log(order.id, "orders", "asks inventory for " + quantity + " x " + sku);
            return order;
        }
    }

    public Optional<Order> find(UUID id) {
        return Optional.ofNullable(database.find(Order.class, id));
    }

    /** The new dialog joins the order's group, so no two replies for one order are ever handled at once. */
    public void charge(Delivery delivery, int amount) {
        Order order = Rows.lock(database, Order.class, delivery.groupId());
        Dialog payments = delivery.session()
                .dialog()
                .from("//shop/Orders")
                .to("//shop/Payments")
                .on("//shop/Charging")
                .inGroup(order.id)
                .begin();
        payments.send(Messages.CHARGE, Messages.write(new Messages.Charge(order.id, amount)));
        order.paymentDialog = payments.handle();
        order.status = Order.Status.CHARGING;
        Steps.log(order.id, "orders", "asks payments for $" + amount);
    }

    public void confirm(Delivery delivery) {
        Order order = Rows.lock(database, Order.class, delivery.groupId());
        for (UUID handle : order.dialogs()) {
            delivery.session().resume(handle).end();
        }
        order.status = Order.Status.CONFIRMED;
        Steps.log(order.id, "orders", "CONFIRMED");
    }

    /** A Cancel arrives after the request that it undoes, however far behind the other service is. */
    public void reject(Delivery delivery, String reason) {
        Order order = Rows.lock(database, Order.class, delivery.groupId());
        for (UUID handle : order.dialogs()) {
            Dialog dialog = delivery.session().resume(handle);
            if (dialog.canSend()) {
                dialog.send(Messages.CANCEL);
            }
            dialog.end();
        }
        order.status = Order.Status.REJECTED;
        order.reason = reason;
        Steps.log(order.id, "orders", "REJECTED: " + reason);
    }
}
