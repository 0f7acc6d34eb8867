package dev.parley.shop;

import dev.parley.Dialog;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** An order. Its id is also the id of its conversation group. */
@Entity
@Table(name = "orders")
@SuppressWarnings("NullAway.Init")
public class Order {
    public enum Status {
        RESERVING,
        CHARGING,
        CONFIRMED,
        REJECTED
    }

    @Id
    UUID id;

    String sku;
    int quantity;

    @Enumerated(EnumType.STRING)
    Status status;

    @Nullable
    String reason;

    UUID inventoryDialog;

    @Nullable
    UUID paymentDialog;

    protected Order() {}

    Order(Dialog inventory, String sku, int quantity) {
        this.id = inventory.groupId();
        this.sku = sku;
        this.quantity = quantity;
        this.status = Status.RESERVING;
        this.inventoryDialog = inventory.handle();
    }

    List<UUID> dialogs() {
        return paymentDialog == null ? List.of(inventoryDialog) : List.of(inventoryDialog, paymentDialog);
    }
}
