package dev.parley.engine.transaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.parley.Dialog;
import dev.parley.OutgoingMessage;
import dev.parley.ReceivedMessage;
import dev.parley.admin.EndpointInfo;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.PoisonHandling;
import dev.parley.engine.mailbox.Mailbox;
import dev.parley.engine.message.Envelope;
import dev.parley.engine.message.Received;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.poison.RollbackCause;
import dev.parley.engine.request.MessageFilter;
import dev.parley.engine.request.PlainSend;
import dev.parley.engine.request.ReceiveSource;
import dev.parley.engine.store.BranchId;
import dev.parley.engine.subscription.Mailboxes;
import dev.parley.testing.broker.BrokerTest;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class PlainMessageTest extends BrokerTest {

    private static final Mailbox.Subscription NEWS = new Mailbox.Subscription("news", "a = 1", "", false);

    /** One instance, as a consumer has one filter. */
    private static final Predicate<String> ALL = Objects::nonNull;

    private int plain;

    @BeforeEach
    void defineService() {
        execute(
                "CREATE QUEUE PlainQueue; CREATE SERVICE Plain ON QUEUE PlainQueue ([DEFAULT]); CREATE QUEUE Dead; CREATE SERVICE DLQ ON QUEUE Dead ([DEFAULT])");
        plain = idOf("Plain");
    }

    @Test
    void theyComeByPriorityThenInOrderAlsoAfterALongRollbackAndLeaveNothingBehind() {
        List<String> texts = IntStream.range(0, 300).mapToObj(String::valueOf).toList();
        Transaction sender = broker.engine().transactions().begin();
        texts.forEach(text -> post(sender, shot(plain, null), text));
        post(sender, new PlainSend(plain, "", null, 9, 0, ConversationEndpoint.NEVER), "urgent");
        sender.commit();
        Transaction first = broker.engine().transactions().begin();
        List<String> taken = takeAll(first, plain, ALL);
        first.rollback(RollbackCause.of("again"));

        Transaction second = broker.engine().transactions().begin();
        assertThat(takeAll(second, plain, ALL))
                .isEqualTo(taken)
                .startsWith("urgent")
                .containsSequence(texts);
        second.commit();

        assertThat(views().endpoints().stream()).isEmpty();
    }

    @Test
    void aNamedGroupHasOneOwnerKeepsItsOrderAndHoldsUpNoSender() {
        IntStream.range(0, 200).forEach(i -> post(shot(plain, "crowded"), "c" + i));
        post(shot(plain, "other"), "o");
        Transaction owner = broker.engine().transactions().begin();
        assertThat(take(owner, plain, ALL)).contains("c0");
        post(shot(plain, "crowded"), "c200");

        Transaction rival = broker.engine().transactions().begin();
        assertThat(takeAll(rival, plain, ALL)).containsExactly("o");
        rival.commit();
        owner.commit();

        assertThat(receive("PlainQueue"))
                .isEqualTo(IntStream.rangeClosed(1, 200).mapToObj(i -> "c" + i).toList());
        assertThat(views().groups().stream()).isEmpty();
    }

    @Test
    void aLongRunThroughOneGroupKeepsItsOrder() {
        Transaction sender = broker.engine().transactions().begin();
        List<String> texts = IntStream.range(0, 1000).mapToObj(String::valueOf).toList();
        texts.forEach(text -> post(sender, shot(plain, "one"), text));
        sender.commit();

        assertThat(takeAll(broker.engine().transactions().begin(), plain, ALL)).isEqualTo(texts);
    }

    @Test
    @Tag("xa-resource")
    void aLongRunDoesNotLetASendersSecondMessageOvertakeItsFirst() {
        Transaction slow = broker.engine().transactions().begin();
        post(slow, shot(plain, null), "first");
        slow.prepare(new BranchId(1, "01", "02"));
        Transaction sender = broker.engine().transactions().begin();
        IntStream.range(0, 100).forEach(i -> post(sender, shot(plain, null), "other"));
        sender.commit();
        Transaction reader = broker.engine().transactions().begin();
        IntStream.range(0, 90).forEach(i -> take(reader, plain, ALL));

        slow.commitPrepared();
        post(shot(plain, null), "second");

        assertThat(takeAll(reader, plain, ALL)).containsSubsequence("first", "second");
    }

    @Test
    void aFilterSkipsOneShotsButStallsADialog() {
        Stream.of("no", "yes").forEach(text -> post(shot(plain, "g"), text));
        Dialog dialog = session.dialog().from("Client").to("Plain").begin();
        Stream.of("no", "yes").forEach(text -> dialog.send(message(text)));

        assertThat(takeAll(broker.engine().transactions().begin(), plain, "yes"::equals))
                .containsExactly("yes");
        assertThat(broker.engine().browse(Set.of(plain)))
                .toIterable()
                .extracting(PlainMessageTest::textOf)
                .containsExactly("no", "yes", "no", "yes");
    }

    @Test
    void aNativeReceiverCanEndButNotAnswer() {
        post(shot(plain, null), "a");

        Dialog dialog = next("PlainQueue").dialog();

        assertThat(dialog.canSend()).isFalse();
        assertRefused(8429, () -> dialog.send("DEFAULT"));
        assertThatCode(dialog::end).doesNotThrowAnyException();
        assertRefused(8408, () -> post(shot(idOf("Server"), null), "a")).hasMessageContaining("DEFAULT");
    }

    @Test
    void oneIsHiddenUntilDueAndDroppedWhenItExpires() {
        long now = now().toEpochMilli();
        post(new PlainSend(plain, "", null, 5, now + 1000, ConversationEndpoint.NEVER), "delayed");
        post(new PlainSend(plain, "", null, 5, 0, now + 1000), "expires");
        post(new PlainSend(plain, "", null, 5, now + 2000, now + 1000), "never");
        assertThat(broker.engine().browse(Set.of(plain)))
                .toIterable()
                .extracting(PlainMessageTest::textOf)
                .containsExactly("expires");

        advance(Duration.ofSeconds(1));
        broker.engine().sweeper().finish();

        assertThat(receive("PlainQueue")).containsExactly("delayed");
        assertThat(views().endpoints().stream()).isEmpty();
    }

    @Test
    void poisonGoesToTheDeadLetterQueue() {
        edit(draft -> draft.alterQueue(queue(draft, "PlainQueue").with(PoisonHandling.DEAD_LETTERING)));
        post(shot(plain, null), "poison");

        for (int attempt = 0; attempt < 10; attempt++) {
            Transaction transaction = broker.engine().transactions().begin();
            assertThat(take(transaction, plain, ALL)).contains("poison");
            transaction.rollback(RollbackCause.of("no"));
            advance(Duration.ofSeconds(30));
            broker.engine().sweeper().finish();
        }

        ReceivedMessage dead = next("Dead");
        assertThat(List.of(dead.text(), dead.dialog().farService())).containsExactly("poison", "Plain");
        assertThat(views().endpoints().stream()).isEmpty();
    }

    @Test
    void aMailboxOutlivesItsHolderOnlyIfItIsDurable() {
        int durable = mailbox("durable", true);
        Stream.of(durable, mailbox("temporary", false)).forEach(id -> post(shot(id, null), "a"));

        restart();
        advance(Duration.ofMinutes(2));

        await().until(() ->
                views().endpoints().stream().map(EndpointInfo::service).toList().equals(List.of("durable")));
        assertThat(broker.engine().catalogs().current().mailboxes().subscriptionsTo("news"))
                .extracting(Mailbox::name, Mailbox::holders, Mailbox::purpose)
                .containsExactly(tuple("durable", Set.of(), NEWS));
        assertThat(take(broker.engine().transactions().begin(), durable, ALL)).contains("a");
    }

    private int mailbox(String name, boolean durable) {
        Mailboxes mailboxes = broker.engine().mailboxes();
        return mailboxes
                .change(
                        name,
                        none -> new Mailbox(mailboxes.newId(), name, NEWS, durable, Set.of(mailboxes.node()), null))
                .orElseThrow()
                .id();
    }

    @Test
    @Tag("xa-resource")
    void oneThatWasOnlyLockedByARolledBackBranchIsNotRedelivered() {
        post(shot(plain, null), "locked");
        Transaction holder = broker.engine().transactions().begin();
        assertThat(holder.run(statements -> statements.nextGroup(QualifiedName.parse("PlainQueue")))
                        .isPresent())
                .isTrue();

        execute("CREATE SERVICE Dropped ON QUEUE PlainQueue; DROP SERVICE Dropped");
        rollBackAfterPrepare(holder);
        advance(Duration.ofSeconds(1));

        assertThat(next("PlainQueue").isRedelivered()).isFalse();
    }

    @Test
    @Tag("xa-resource")
    void oneWhoseMoveWasRolledBackIsNotRedeliveredAfterAnotherMove() {
        post(shot(plain, null), "moved");
        rollBackAfterPrepare(moving());
        moving().commit();

        assertThat(next("PlainQueue").isRedelivered()).isFalse();
    }

    private Transaction moving() {
        Transaction transaction = broker.engine().transactions().begin();
        UUID handle = views().queue("PlainQueue").stream()
                .findFirst()
                .orElseThrow()
                .endpoint()
                .handle();
        transaction.run(statements -> {
            statements.move(handle, UUID.randomUUID());
            return handle;
        });
        return transaction;
    }

    private static void rollBackAfterPrepare(Transaction transaction) {
        transaction.prepare(new BranchId(1, "01", "02"));
        transaction.rollback(RollbackCause.excused("Another branch failed."));
    }

    private int idOf(String service) {
        return broker.engine()
                .catalogs()
                .current()
                .services()
                .find(service)
                .orElseThrow()
                .id();
    }

    private static PlainSend shot(int service, String group) {
        return new PlainSend(service, "", group, 5, 0, ConversationEndpoint.NEVER);
    }

    private static OutgoingMessage message(String text) {
        return OutgoingMessage.of("DEFAULT", text).withHeader("text", text);
    }

    private void post(PlainSend shot, String text) {
        Transaction transaction = broker.engine().transactions().begin();
        post(transaction, shot, text);
        transaction.commit();
    }

    private static void post(Transaction transaction, PlainSend shot, String text) {
        transaction.run(statements -> {
            statements.post(shot, message(text));
            return shot;
        });
    }

    private Optional<String> take(Transaction transaction, int service, Predicate<String> wanted) {
        ReceiveSource source =
                ReceiveSource.ofService(broker.engine().catalogs().current(), service, new Wanted(wanted));
        return transaction.run(statements -> statements.take(source)).map(PlainMessageTest::textOf);
    }

    private List<String> takeAll(Transaction transaction, int service, Predicate<String> wanted) {
        return Stream.generate(() -> take(transaction, service, wanted))
                .takeWhile(Optional::isPresent)
                .map(Optional::orElseThrow)
                .toList();
    }

    private static String textOf(Received received) {
        return (String) Envelope.of(received.message().content()).headers().get("text");
    }

    private record Wanted(Predicate<String> texts) implements MessageFilter {
        @Override
        public boolean selects(Received offer) {
            return texts.test(textOf(offer));
        }

        @Override
        public UUID id() {
            return UUID.randomUUID();
        }

        @Override
        public boolean isSelective() {
            return !texts.test("");
        }
    }
}
