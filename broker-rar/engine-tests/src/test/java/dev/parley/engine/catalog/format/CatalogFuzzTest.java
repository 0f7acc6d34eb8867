package dev.parley.engine.catalog.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.Definitions;
import dev.parley.testing.FuzzTarget;
import java.util.List;

class CatalogFuzzTest extends FuzzTarget {

    private static final List<String> OBJECTS = List.of(
            "queue.65536: schema=dbo name=Q enabled=true retention=false maxMessages=5 poisonHandling=true poisonHandling.action=PARK"
                    + " poisonHandling.maxAttempts=2 poisonHandling.backoff=1 activation.enabled=true activation.maxReaders=1"
                    + " poisoning.stamp=1 poisoning.at=2 poisoning.dialog=0-0-0-0-1 poisoning.sequence=3",
            "service.65537: name=S queue=1 contracts=6,7",
            "dropped.contract.65538: name=C messageTypes=14/ANY,15/TARGET",
            "messageType.65539: name=\\u00E9 validation=VALID_XML schemaCollection=65540",
            "schemaCollection.65540: schema=dbo name=X source=<a/>",
            "priority.65541: name=P level=3 contract=6 remoteService=far",
            "notification.65542: name=N queue=1 events=QUEUE_ACTIVATION service=S fanIn=false",
            "upheaval.65543: kind=NEW_BROKER service=0 contract=0",
            "route.65544: name=R service=far expiresAt=9 address=TCP://127.0.0.1:1",
            "listener.65545: name=E state=STOPPED port=1 encryption=DISABLED forwarding=false forwardMegabytes=1",
            "binding.65546: name=B service=far user=1 anonymous=false",
            "masterKey.65547: underKeyFile=a underPasswords=b,c secret=d",
            "principal.65548: kind=USER name=U login=1 disabled=false",
            "grant.65549: principal=0 permission=SEND kind=SERVICE object=2 denied=false",
            "ownership.65550: kind=SERVICE object=2 owner=1",
            "broker: enabled=false honorPriority=true instance=0-0-0-0-3 firstRoute=false restored=true",
            "declared: a=b");

    /** One for each kind of object. */
    @Override
    protected List<byte[]> seeds() {
        return OBJECTS.stream()
                .map(object -> object.split(":", 2))
                .map(parts -> "format=1\nnextId=65600" + parts[1].replace(" ", "\n" + parts[0] + "."))
                .map(text -> text.getBytes(UTF_8))
                .toList();
    }

    @Override
    protected boolean accepts(byte[] input) {
        Definitions read;
        try {
            read = CatalogFormat.read(new String(input, UTF_8));
        } catch (BrokerException refusal) {
            assertThat(refusal).hasMessageStartingWith("The stored catalog");
            return false;
        }
        String written = CatalogFormat.write(new Catalog(1, read).definitions());
        assertThat(CatalogFormat.read(written)).isEqualTo(read);
        return true;
    }
}
