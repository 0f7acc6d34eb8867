package post;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.inject.Inject;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;

@MessageDriven(
        activationConfig =
                @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = "java:/jms/queue/Letters"))
public class LetterListener implements MessageListener {
    @Inject
    Mailbox mailbox;

    @Override
    public void onMessage(Message letter) {
        mailbox.put("letter");
    }
}
