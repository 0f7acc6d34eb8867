package dev.parley.shop;

import dev.parley.Dialog;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.UUID;

/** What has been charged in one dialog. */
@Entity
@SuppressWarnings("NullAway.Init")
public class Payment {
    @Id
    UUID dialog;

    UUID orderId;
    int amount;
    boolean refunded;

    protected Payment() {}

    Payment(Dialog dialog, Messages.Charge request) {
        this.dialog = dialog.handle();
        this.orderId = request.order();
        this.amount = request.amount();
    }
}
