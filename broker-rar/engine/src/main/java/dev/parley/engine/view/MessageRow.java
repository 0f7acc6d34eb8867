package dev.parley.engine.view;

import dev.parley.admin.EndpointInfo;
import dev.parley.admin.MessageInfo;
import dev.parley.engine.catalog.Router;
import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.dialog.TransmissionStatus;
import dev.parley.engine.message.StoredContent;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.store.StoreViews;
import java.util.Optional;

/** A stored message, as the views show it. */
record MessageRow(
        EndpointInfo endpoint,
        Status status,
        StoreViews.Place place,
        Message message,
        long size,
        Optional<String> transmissionStatus)
        implements MessageInfo, StoredContent {

    static MessageInfo of(StoreViews.Placed placed, Router router) {
        HeldDialog dialog = HeldDialog.loaded(placed.dialog());
        Status status = switch (placed.box()) {
            case QUEUE -> placed.dialog().parked() ? Status.PARKED : Status.READY;
            case TRANSMISSION -> Status.IN_TRANSMISSION;
            case RECEIVED -> Status.RETAINED_RECEIVED;
            case SENT -> Status.RETAINED_SENT;
            case DELAYED -> Status.DELAYED;
        };
        Optional<String> waiting =
                placed.box() == MessageBox.TRANSMISSION ? TransmissionStatus.status(router, dialog) : Optional.empty();
        return new MessageRow(
                EndpointRow.of(dialog, router.catalog()),
                status,
                placed.place(),
                placed.message(),
                placed.size(),
                waiting);
    }

    @Override
    public long queuingOrder() {
        return message.arrival();
    }
}
