package dev.parley.admin.command;

import dev.parley.BrokerException;
import dev.parley.admin.BrokerRepairs;
import dev.parley.admin.option.ErrorOptions;
import dev.parley.admin.terminal.Terminal;
import java.util.List;
import java.util.UUID;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command that makes one repair, and then prints what it has done. */
abstract class RepairCommand implements Runnable {

    @Mixin
    private StoreOptions store = new StoreOptions();

    final Terminal terminal;

    RepairCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    static List<RepairCommand> all(Terminal terminal) {
        return List.of(
                new EnableQueue(terminal),
                new BulkCommand.Replay(terminal),
                new BulkCommand.Move(terminal),
                new BulkCommand.Purge(terminal),
                new BulkCommand.Discard(terminal),
                new BulkCommand.Retry(terminal),
                new Skip(terminal),
                new EndParked(terminal),
                new EndDialogsCommand(terminal),
                new Unlock(terminal),
                new ForceBranch(terminal),
                new ForgetBranch(terminal));
    }

    /** Returns what to print. */
    abstract String apply(BrokerRepairs repairs);

    /** What to print after that, for a repair that has more to say of the broker. */
    String advice(ManagedBroker broker) {
        return "";
    }

    @Override
    public void run() {
        terminal.println(store.withExisting(broker -> {
            String done = apply(broker.repairsBy(terminal)) + advice(broker);
            if (!broker.inspector().node().isMigrationWaiting()) {
                broker.finishDueWork();
            }
            return done;
        }));
    }

    /** A repair of a conversation group. */
    abstract static class OnGroup extends RepairCommand {
        @Parameters(index = "0", paramLabel = "GROUP", description = "The conversation group's id.")
        UUID group = new UUID(0, 0);

        OnGroup(Terminal terminal) {
            super(terminal);
        }
    }

    /**
     * A repair of a parked group that also names the poison message, so that repeating it cannot hit the next message.
     */
    abstract static class OnParkedMessage extends OnGroup {
        @Parameters(
                index = "1",
                paramLabel = "MESSAGE",
                description = "The poison message's id, as diagnose prints it.")
        UUID message = new UUID(0, 0);

        OnParkedMessage(Terminal terminal) {
            super(terminal);
        }
    }

    @Command(name = "enable-queue", description = "Switches a queue on.")
    static final class EnableQueue extends RepairCommand {
        @Parameters(paramLabel = "QUEUE", description = "Its name, as a statement takes it.")
        private String queue = "";

        EnableQueue(Terminal terminal) {
            super(terminal);
        }

        @Override
        String apply(BrokerRepairs repairs) {
            repairs.enableQueue(queue);
            return "Queue " + queue + " is enabled.";
        }
    }

    @Command(
            name = "skip",
            description = "Sets a parked group's poison message aside, and gives the rest back to its readers.")
    static final class Skip extends OnParkedMessage {
        Skip(Terminal terminal) {
            super(terminal);
        }

        @Override
        String apply(BrokerRepairs repairs) {
            return "The message is kept as skipped message " + repairs.skip(group, message) + ".";
        }
    }

    @Command(
            name = "end-parked",
            description =
                    "Ends the dialog of a parked group's poison message with an error, and sets its later messages aside too.")
    static final class EndParked extends OnParkedMessage {
        @Mixin
        private ErrorOptions error = new ErrorOptions();

        EndParked(Terminal terminal) {
            super(terminal);
        }

        @Override
        String apply(BrokerRepairs repairs) {
            return "The dialog is ended. Its poison message is kept as skipped message "
                    + repairs.endDialog(group, message, error.code(), error.description()) + ".";
        }
    }

    @Command(
            name = "unlock",
            description =
                    "Rolls back the transaction that holds a group of an embedded store, and interrupts its listener.")
    static final class Unlock extends OnGroup {
        Unlock(Terminal terminal) {
            super(terminal);
        }

        @Override
        String apply(BrokerRepairs repairs) {
            repairs.rollBackHolder(group);
            return "The transaction that held group " + group + " is rolled back.";
        }
    }

    @Command(
            name = "force-branch",
            description =
                    "Decides an XA branch that is in doubt, without its transaction manager. The outcome must agree with that of the transaction's other resources.")
    static final class ForceBranch extends RepairCommand {
        static final class Outcome {
            @Option(names = "--commit", required = true, description = "Commits it.")
            boolean commit;

            @Option(names = "--rollback", required = true, description = "Rolls it back.")
            boolean rollback;
        }

        @ArgGroup(multiplicity = "1")
        private Outcome outcome = new Outcome();

        @Parameters(paramLabel = "BRANCH", description = "Its id, as diagnose prints it.")
        private String branch = "";

        ForceBranch(Terminal terminal) {
            super(terminal);
        }

        @Override
        String apply(BrokerRepairs repairs) {
            repairs.forceBranch(branch, outcome.commit);
            return "Branch " + branch + (outcome.commit ? " is committed." : " is rolled back.");
        }
    }

    @Command(
            name = "forget-branch",
            description = "Deletes the record of a forced branch whose transaction manager will never ask for it.")
    static final class ForgetBranch extends RepairCommand {
        @Parameters(paramLabel = "BRANCH", description = "Its id, as diagnose prints it.")
        private String branch = "";

        ForgetBranch(Terminal terminal) {
            super(terminal);
        }

        @Override
        String apply(BrokerRepairs repairs) {
            if (!repairs.forgetBranch(branch)) {
                throw new BrokerException(
                        BrokerException.INVALID_ARGUMENT,
                        "There is no record of a forced branch " + branch + ". Run diagnose for those that there are.");
            }
            return "Branch " + branch + " is forgotten.";
        }
    }
}
