package post;

import dev.parley.MessageType;
import dev.parley.typed.On;
import dev.parley.typed.TypedListener;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.inject.Inject;

@MessageDriven(activationConfig = @ActivationConfigProperty(propertyName = "queue", propertyValue = "Parcels"))
public class ParcelListener implements TypedListener {
    @MessageType("Parcel")
    public record Parcel(String content) {}

    @Inject
    Mailbox mailbox;

    @On
    public void deliver(Parcel parcel) {
        mailbox.put(parcel.content());
    }
}
