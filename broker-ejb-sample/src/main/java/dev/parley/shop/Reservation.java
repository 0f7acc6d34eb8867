package dev.parley.shop;

import dev.parley.Dialog;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.UUID;

/** What inventory has set aside in one dialog. */
@Entity
@SuppressWarnings("NullAway.Init")
public class Reservation {
    @Id
    UUID dialog;

    UUID orderId;
    String sku;
    int quantity;
    boolean released;

    protected Reservation() {}

    Reservation(Dialog dialog, Messages.Reserve request) {
        this.dialog = dialog.handle();
        this.orderId = request.order();
        this.sku = request.sku();
        this.quantity = request.quantity();
    }
}
