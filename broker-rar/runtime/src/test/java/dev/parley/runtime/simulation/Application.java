package dev.parley.runtime.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.BrokerException;
import dev.parley.Dialog;
import dev.parley.DialogBuilder;
import dev.parley.ReceivedMessage;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.transaction.xa.XAException;

/** Runs random statements in interleaved transactions, and checks each outcome against the model. */
final class Application {
    static final int ERROR_CODE = 7;
    static final List<String> QUEUES = List.of("Replies", "Requests", "Spare");

    private static final int MOST_OPEN = 4;

    final List<Side> sides = new ArrayList<>();

    private final Map<UUID, Side> initiators = new HashMap<>();
    private final Map<UUID, Side> targets = new LinkedHashMap<>();
    private final List<Work> open = new ArrayList<>();
    private final List<Machine> machines;
    private final Random random;
    private final InstantSource clock;
    private final Consumer<String> trace;
    private int counter;

    Application(List<Machine> machines, Random random, InstantSource clock, Consumer<String> trace) {
        this.machines = machines;
        this.random = random;
        this.clock = clock;
        this.trace = trace;
    }

    void step() throws XAException {
        if (open.isEmpty() || (open.size() < MOST_OPEN && random.nextInt(5) == 0)) {
            open.add(new Work(any(machines), counter++));
        }
        Work work = any(open);
        if (work.prepared || random.nextInt(4) == 0) {
            conclude(work);
            return;
        }
        try {
            statement(work);
        } catch (BrokerException e) {
            if (e.errorNumber() != BrokerException.LOCK_TIMEOUT) {
                throw e;
            }
            open.remove(work);
            work.rollback();
        }
    }

    /** The transactions that were not prepared have gone with the process. */
    void restarted(Machine machine) {
        open.removeIf(work -> work.machine.equals(machine) && !work.prepared);
    }

    /** After NEW_BROKER, a first message that is still on its way opens its dialog afresh. */
    void forgot(Machine machine) {
        sides.forEach(side -> side.vanished |= side.machine.equals(machine));
        targets.replaceAll((conversation, target) ->
                target.machine.equals(machine) && !target.far.machine.equals(machine) ? target.successor() : target);
        targets.values().stream().filter(target -> !sides.contains(target)).forEach(sides::add);
    }

    void commitAll() throws XAException {
        for (Work work : open) {
            trace.accept(work + " commits");
            work.commit();
        }
        open.clear();
    }

    /** Returns whether there was anything to receive. */
    boolean drain() throws XAException {
        boolean any = false;
        for (Machine machine : machines) {
            for (String queue : QUEUES) {
                for (boolean more = true; more; any |= more) {
                    Work work = new Work(machine, counter++);
                    more = receive(work, work.session.receive(queue).messages());
                    work.commit();
                }
            }
        }
        return any;
    }

    private void conclude(Work work) throws XAException {
        int choice = random.nextInt(10);
        if (choice < 4 && work.prepared) {
            return;
        }
        trace.accept(work + (choice < 4 ? " prepares" : choice < 8 ? " commits" : " rolls back"));
        if (choice < 4 && work.prepare()) {
            return;
        }
        open.remove(work);
        if (choice >= 8) {
            work.rollback();
        } else if (choice >= 4) {
            work.commit();
        }
    }

    private void statement(Work work) {
        List<Side> usable = sides.stream()
                .filter(side -> side.machine.equals(work.machine) && !side.vanished)
                .filter(side -> work.view(side).group != null && work.view(side).end == Side.End.OPEN)
                .toList();
        int choice = random.nextInt(20);
        if (choice < 6) {
            receiveAny(work);
        } else if (choice == 6) {
            trace.accept(work + " " + work.useSavepoint());
        } else if (choice == 7 || usable.isEmpty()) {
            begin(work, usable.isEmpty() || random.nextBoolean() ? null : any(usable));
        } else {
            Side side = any(usable);
            resume(work, side).ifPresent(dialog -> use(work, side, dialog, usable));
        }
    }

    private void begin(Work work, Side related) {
        Machine target = any(machines);
        DialogBuilder clauses = work.session
                .dialog()
                .from("Client" + work.machine)
                .to("Server" + target)
                .encryption(false);
        boolean joins = related != null
                && !related.upset
                && related.service.startsWith("Client")
                && resume(work, related).isPresent();
        if (joins) {
            clauses = clauses.inGroup(work.view(related).group);
        }
        Duration lifetime = random.nextInt(6) == 0 ? Duration.ofSeconds(1 + random.nextInt(90)) : null;
        Dialog dialog = (lifetime == null ? clauses : clauses.lifetime(lifetime)).begin();
        if (joins) {
            assertThat(dialog.groupId()).as("it joins %s", related).isEqualTo(work.view(related).group);
        }
        long expiresAt = lifetime == null ? Side.NEVER : clock.millis() + lifetime.toMillis();
        Side client = new Side("c" + counter, work.machine, dialog.service(), expiresAt);
        Side server = new Side("s" + counter++, target, dialog.farService(), expiresAt);
        client.far = server;
        server.far = client;
        client.suitors.add(server);
        client.handle = dialog.handle();
        sides.addAll(List.of(client, server));
        initiators.put(dialog.conversationId(), client);
        targets.put(dialog.conversationId(), server);
        work.change(client).group = dialog.groupId();
        work.groups.add(dialog.groupId());
        trace.accept(work + " begins " + client + " to " + target + ", lifetime " + lifetime);
        if (random.nextInt(4) > 0) {
            send(work, client, dialog);
        }
    }

    /** One owner per group, and senders never wait for receivers: only a transaction of the same service is in the way. */
    private Optional<Dialog> resume(Work work, Side side) {
        work.services.add(side.service);
        Dialog dialog;
        try {
            dialog = work.session.resume(side.handle);
        } catch (BrokerException e) {
            trace.accept(work + " cannot have " + side + ": " + e.errorNumber());
            boolean explained = e.errorNumber() == BrokerException.NO_SUCH_DIALOG
                    ? side.upset
                    : others(work).anyMatch(other -> other.services.contains(side.service));
            assertThat(explained).as("there is a reason for: %s", e).isTrue();
            if (e.errorNumber() == BrokerException.LOCK_TIMEOUT) {
                throw e;
            }
            return Optional.empty();
        }
        assertThat(dialog.groupId()).as("the group of %s", side).isEqualTo(work.view(side).group);
        hold(work, dialog.groupId());
        return Optional.of(dialog);
    }

    private void use(Work work, Side side, Dialog dialog, List<Side> usable) {
        int choice = random.nextInt(20);
        try {
            if (choice < 12) {
                send(work, side, dialog);
            } else if (choice < 14) {
                setTimer(work, side, dialog);
            } else if (choice < 16) {
                move(work, side, dialog, any(usable));
            } else {
                end(work, side, dialog);
            }
        } catch (BrokerException e) {
            trace.accept(work + " is refused: " + e.errorNumber());
            boolean explained = switch (e.errorNumber()) {
                case BrokerException.CANNOT_SEND, 8458 -> side.mayBeClosed(clock.millis());
                case 8427, 8438 -> side.upset;
                // A disabled queue that retains; a timer after the lifetime.
                case 9618, 8410 -> true;
                default -> throw e;
            };
            assertThat(explained).as("there is a reason for: %s", e).isTrue();
        }
    }

    private void send(Work work, Side side, Dialog dialog) {
        String text = counter++ + (random.nextInt(40) == 0 ? "abc".repeat(random.nextInt(70_000)) : "");
        trace.accept(work + " sends " + text.length() + " characters on " + side);
        try {
            dialog.send("DEFAULT", text);
            work.change(side).sent.add(text);
        } catch (BrokerException e) {
            if (e.errorNumber() != 9618) {
                throw e;
            }
        }
    }

    private void setTimer(Work work, Side side, Dialog dialog) {
        Duration timeout = Duration.ofSeconds(random.nextInt(30));
        trace.accept(work + " sets a timer of " + timeout + " on " + side);
        dialog.setTimer(timeout);
        work.change(side).timerAt = clock.millis() + timeout.toMillis();
    }

    private void move(Work work, Side side, Dialog dialog, Side to) {
        if (!to.upset
                && !side.upset
                && to.service.equals(side.service)
                && resume(work, to).isPresent()) {
            trace.accept(work + " moves " + side + " to " + to);
            dialog.moveTo(work.view(to).group);
            work.change(side).group = work.view(to).group;
        }
    }

    private void end(Work work, Side side, Dialog dialog) {
        Side.End how = any(List.of(Side.End.PLAIN, Side.End.PLAIN, Side.End.PLAIN, Side.End.ERROR, Side.End.CLEANUP));
        trace.accept(work + " ends " + side + ": " + how);
        switch (how) {
            case ERROR -> dialog.endWithError(ERROR_CODE, "no");
            case CLEANUP -> dialog.endWithCleanup();
            default -> dialog.end();
        }
        work.change(side).end = how;
    }

    private void receiveAny(Work work) {
        String queue = any(QUEUES);
        work.services.add((queue.equals("Replies") ? "Client" : "Server") + work.machine);
        try {
            if (random.nextInt(4) > 0) {
                receive(
                        work,
                        work.session.receive(queue).top(1 + random.nextInt(3)).messages());
                return;
            }
            Optional<UUID> group = work.session.nextGroup(queue);
            group.ifPresent(id -> {
                hold(work, id);
                receive(work, work.session.receive(queue).inGroup(id).messages());
            });
        } catch (BrokerException e) {
            assertThat(e.errorNumber()).as("%s", e).isEqualTo(BrokerException.QUEUE_DISABLED);
        }
    }

    private boolean receive(Work work, List<ReceivedMessage> messages) {
        for (ReceivedMessage message : messages) {
            Dialog dialog = message.dialog();
            Side side = (dialog.isInitiator() ? initiators : targets).get(dialog.conversationId());
            trace.accept(work + " receives " + message.kind() + " " + message.sequenceNumber() + " on " + side);
            if (side.handle == null) {
                side.handle = dialog.handle();
                side.committed.group = dialog.groupId();
            }
            assertThat(dialog.handle()).as("%s has one endpoint", side).isEqualTo(side.handle);
            hold(work, dialog.groupId());
            side.receive(work.change(side), message, clock.millis());
        }
        return !messages.isEmpty();
    }

    private void hold(Work work, UUID group) {
        assertThat(others(work).filter(other -> other.groups.contains(group)))
                .as("%s alone holds its group", work)
                .isEmpty();
        work.groups.add(group);
    }

    private Stream<Work> others(Work work) {
        return open.stream().filter(other -> !other.equals(work) && other.machine.equals(work.machine));
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
