package dev.parley.admin.command;

import dev.parley.BrokerException;
import dev.parley.admin.BrokerRepairs;
import dev.parley.admin.BrokerViews;
import dev.parley.admin.MessageContent;
import dev.parley.admin.terminal.Terminal;
import dev.parley.engine.vault.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command that moves one message's body to or from a file. */
abstract class BodyCommand implements Runnable {

    @Mixin
    private StoreOptions store = new StoreOptions();

    @Parameters(
            index = "0",
            paramLabel = "MESSAGE",
            description = "An id that 'failures --messages' shows, or a dialog's handle for its next message.")
    UUID id = new UUID(0, 0);

    @Parameters(index = "1", paramLabel = "FILE", description = "The body. Text is in UTF-8.")
    Path file = Path.of("");

    final Terminal terminal;

    private BodyCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    /** Returns what to print. */
    abstract String apply(ManagedBroker broker);

    @Override
    public void run() {
        terminal.println(Terminal.printable(store.withExisting(this::apply)));
    }

    final BrokerException unusable(String verb, IOException failure, String remedy) {
        return new BrokerException(
                BrokerException.CONFIGURATION,
                "The file %s cannot be %s: %s. %s".formatted(file, verb, failure, remedy),
                failure);
    }

    @Command(name = "save-body", description = "Writes the whole body of a message to a new file.")
    static final class Save extends BodyCommand {

        Save(Terminal terminal) {
            super(terminal);
        }

        @Override
        String apply(ManagedBroker broker) {
            BrokerViews views = broker.inspector().views();
            MessageContent message = views.message(id)
                    .orElseThrow(() -> new BrokerException(
                            BrokerException.INVALID_ARGUMENT,
                            "There is no message " + id + ". List the ids with failures --messages."));
            byte[] body = views.bodyFile(message);
            try {
                PrivateFiles.create(file, body);
            } catch (IOException e) {
                throw unusable("written", e, "Name a new file, in a directory that the broker's user may write to.");
            }
            return "Saved %d bytes of message %d ('%s') in %s."
                    .formatted(body.length, message.sequenceNumber(), message.type(), file);
        }
    }

    @Command(
            name = "resend",
            description =
                    "Sends a file as the body of a failed message, in its place. The original is kept as a skipped message.",
            footer = {"%nExample:", "  resend --store data 019b7a3c-5f10-7a21-9c3e-0d41f2a6b7c8 order.json"})
    static final class Resend extends BodyCommand {

        @Option(names = "--one-way", description = "Posts it to its service if its dialog is over.")
        private boolean oneWay;

        @Option(
                names = "--sequence",
                paramLabel = "NUMBER",
                description = "With a dialog's handle, the message's number, as save-body has printed it.")
        private @Nullable Long sequence;

        Resend(Terminal terminal) {
            super(terminal);
        }

        @Override
        String apply(ManagedBroker broker) {
            BrokerRepairs repairs = broker.repairsBy(terminal);
            byte[] body = read(broker.maxBodySize());
            UUID original = sequence == null ? repairs.resend(id, body, oneWay) : repairs.resend(id, sequence, body);
            broker.finishDueWork();
            return "The corrected message is sent. The original is kept as skipped message " + original
                    + ".\nIf it had disabled its queue, switch that on with enable-queue.";
        }

        private byte[] read(int limit) {
            try {
                if (!Files.readAttributes(file, BasicFileAttributes.class).isRegularFile()
                        || Files.size(file) > limit) {
                    throw new BrokerException(
                            BrokerException.INVALID_ARGUMENT,
                            "%s is no plain file of at most %d bytes, which is the limit for a body. Give such a file."
                                    .formatted(file, limit));
                }
                return Files.readAllBytes(file);
            } catch (IOException e) {
                throw unusable("read", e, "Check its path, and that the broker's user may read it.");
            }
        }
    }
}
