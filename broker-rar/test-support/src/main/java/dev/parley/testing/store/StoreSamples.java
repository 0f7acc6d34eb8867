package dev.parley.testing.store;

import dev.parley.DialogState;
import dev.parley.MessageKind;
import dev.parley.Validation;
import dev.parley.admin.SetAsideReason;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Rank;
import dev.parley.engine.store.BranchId;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.Claim;
import dev.parley.engine.table.SetAsideRow;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Endpoints, messages and changes for tests of a store. */
public final class StoreSamples {

    public static final int SERVICE = 65536;
    public static final int CONTRACT = 6;

    private StoreSamples() {}

    public static ConversationEndpoint endpoint() {
        return endpoint(UUID.randomUUID(), SERVICE, 5, CONTRACT);
    }

    public static ConversationEndpoint endpoint(UUID group, int service, int priority, int contract) {
        ConversationEndpoint.Terms terms = new ConversationEndpoint.Terms(
                UUID.randomUUID(),
                UUID.randomUUID(),
                UUID.randomUUID(),
                true,
                service,
                "//far/é'\"",
                "instance",
                contract,
                priority,
                ConversationEndpoint.NEVER,
                true);
        return new ConversationEndpoint(
                terms,
                group,
                DialogState.CONVERSING,
                ConversationEndpoint.Counters.ZERO,
                schedule(ConversationEndpoint.NEVER, ConversationEndpoint.NEVER));
    }

    public static ConversationEndpoint farSideOf(ConversationEndpoint near, int service, DialogState state) {
        ConversationEndpoint.Terms terms = new ConversationEndpoint.Terms(
                near.terms().farHandle(),
                near.handle(),
                near.terms().conversation(),
                false,
                service,
                "near",
                null,
                CONTRACT,
                5,
                77,
                false);
        return new ConversationEndpoint(terms, UUID.randomUUID(), state, near.counters(), near.schedule());
    }

    public static ConversationEndpoint with(
            ConversationEndpoint endpoint, UUID group, ConversationEndpoint.Schedule schedule) {
        return new ConversationEndpoint(endpoint.terms(), group, endpoint.state(), endpoint.counters(), schedule);
    }

    public static ConversationEndpoint.Schedule schedule(long dueAt, long blockedAt) {
        return new ConversationEndpoint.Schedule(dueAt, dueAt, blockedAt, 0);
    }

    public static Message message(long sequence, MessageKind kind, byte[] body) {
        return new Message(
                sequence, new Message.Label(kind, "//t/ü", Validation.NONE), new Content(body, new byte[0]), 1234);
    }

    public static Changes.Put put(ConversationEndpoint to, long sequence) {
        return put(to, message(sequence, MessageKind.APPLICATION, new byte[] {(byte) sequence}));
    }

    public static Changes.Put put(ConversationEndpoint to, Message message) {
        return new Changes.Put(MessageBox.QUEUE, to.handle(), message);
    }

    public static Changes changes(Consumer<Changes> edit) {
        Changes changes = new Changes();
        edit.accept(changes);
        return changes;
    }

    /** Adds an endpoint with messages numbered from 0. */
    public static Changes adding(ConversationEndpoint endpoint, int messages) {
        return changes(changes -> {
            changes.added().add(endpoint);
            IntStream.range(0, messages).forEach(sequence -> changes.put().add(put(endpoint, sequence)));
        });
    }

    public static Claim anyGroup() {
        return new Claim(Set.of(SERVICE), Set.of(), Set.of(), Rank.LAST, Budget.of(100));
    }

    public static BranchId branch(int number) {
        return new BranchId(131077, "ab".repeat(63) + "%02x".formatted(number), "cd".repeat(64));
    }

    public static byte[] noise(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return bytes;
    }

    public static SetAsideRow setAside(UUID id, byte[] body, byte[] envelope) {
        return new SetAsideRow(
                id,
                id,
                id,
                false,
                "Server",
                "Client",
                "Talk",
                id,
                7,
                3,
                MessageKind.APPLICATION,
                "Order",
                Validation.NONE,
                9,
                5,
                10,
                11,
                SetAsideReason.POISON,
                "why",
                null,
                envelope,
                body);
    }
}
