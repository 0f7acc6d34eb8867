package dev.parley.runtime.typed;

import dev.parley.BrokerException;
import dev.parley.MessageKind;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.object.Contract;
import dev.parley.engine.message.SystemMessages;
import dev.parley.engine.request.ReceiveSource;
import dev.parley.runtime.binding.BodyObjects;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Compares a listener's methods with the message types that can arrive on its queue.
 *
 * <p>A service declares the contracts of which it is a target, but it may begin a dialog on any. So a listener counts as the initiator of a
 * contract if it has a method that only this explains, or names the contract in its activation properties and is not its target.
 */
final class ContractCheck {

    /** The side that a listener has in the dialogs of a contract. */
    private record Role(Contract contract, boolean initiator) {}

    private final Catalog catalog;
    private final ReceiveSource source;
    private final Class<?> listener;
    private final List<Handler> handlers;
    private final Set<String> handled = new HashSet<>();
    private final List<Role> asTarget;
    private final List<Role> asInitiator;
    private final List<String> faults = new ArrayList<>();

    ContractCheck(Catalog catalog, ReceiveSource source, Class<?> listener, List<Handler> handlers) {
        this.catalog = catalog;
        this.source = source;
        this.listener = listener;
        this.handlers = handlers;
        handlers.stream()
                .filter(handler -> handler.kind() == MessageKind.APPLICATION)
                .forEach(handler -> handled.addAll(handler.names()));
        Set<Integer> accepted = catalog.servicesOn(source.queue()).stream()
                .flatMap(service -> catalog.services().get(service).contracts().stream())
                .collect(Collectors.toSet());
        List<Contract> served = catalog.contracts().all().stream()
                .filter(contract -> serves(contract.name()))
                .sorted(Comparator.comparing(Contract::name))
                .toList();
        asTarget = served.stream()
                .filter(contract -> accepted.contains(contract.id()))
                .map(contract -> new Role(contract, false))
                .toList();
        asInitiator = served.stream().map(contract -> new Role(contract, true)).toList();
    }

    /** Reports all faults at once. */
    void run() {
        asTarget.forEach(this::requireMethods);
        // A listener may name DEFAULT only to get its reminders.
        asInitiator.stream()
                .filter(role -> !role.contract().name().equals(Contract.DEFAULT_NAME))
                .filter(role -> source.contracts().contains(role.contract().name())
                        && !asTarget.contains(new Role(role.contract(), false)))
                .forEach(this::requireMethods);
        for (Handler handler : handlers) {
            if (handler.kind() == MessageKind.APPLICATION) {
                new TreeSet<>(handler.names()).forEach(type -> check(handler, type));
            } else if (handler.kind() == MessageKind.REMINDER && !serves(Contract.DEFAULT_NAME)) {
                faults.add(
                        handler
                                + " can get no reminder, as those count as the contract DEFAULT. Add that to the activation property 'contracts', or remove the property.");
            }
        }
        if (!faults.isEmpty()) {
            throw new BrokerException(
                    BrokerException.CONFIGURATION,
                    faults.stream()
                            .distinct()
                            .collect(Collectors.joining(
                                    "\n  ",
                                    "%s does not fit queue %s:\n  "
                                            .formatted(
                                                    listener.getName(),
                                                    source.queueIn(catalog).name()),
                                    "")));
        }
    }

    private void check(Handler handler, String type) {
        if (catalog.messageTypes().find(type).isEmpty()) {
            faults.add("%s is for message type '%s', which does not exist.%s Correct the name, or create the type."
                    .formatted(handler, type, catalog.messageTypes().spellingHint(type)));
            return;
        }
        handler.bodyClass(type).ifPresent(body -> requireFit(handler, body, type));
        List<Role> roles = receiving(asTarget, type);
        if (roles.isEmpty()) {
            roles = receiving(asInitiator, type);
            // Of several contracts that have the type as a reply, the listener may use only one.
            if (!roles.isEmpty() && roles.stream().noneMatch(role -> handled.containsAll(arriving(role)))) {
                requireMethods(roles.get(0));
            }
        }
        if (roles.isEmpty()) {
            faults.add(
                    "%s is for message type '%s', which cannot arrive: no contract lets a target send it, and no service on the queue accepts one that lets an initiator. Remove the method, or add the contract to the service."
                            .formatted(handler, type));
        } else {
            checkReplies(handler, type);
        }
    }

    private void checkReplies(Handler handler, String type) {
        List<Role> roles = Stream.concat(receiving(asTarget, type).stream(), receiving(asInitiator, type).stream())
                .toList();
        handler.replies().forEach((reply, body) -> {
            if (roles.stream()
                    .anyMatch(role ->
                            catalog.sendable(role.contract(), role.initiator()).contains(reply))) {
                requireFit(handler, body, reply);
            } else {
                faults.add(
                        "%s answers '%s' with '%s', which contract '%s' does not let this side send. Correct the reply, or use another contract."
                                .formatted(
                                        handler,
                                        type,
                                        reply,
                                        roles.get(0).contract().name()));
            }
        });
    }

    private void requireMethods(Role role) {
        arriving(role).stream()
                .filter(type -> !handled.contains(type))
                .forEach(type ->
                        faults.add("Message type '%s' of contract '%s' has no method. Add one, marked @On(\"%1$s\")."
                                .formatted(type, role.contract().name())));
    }

    private void requireFit(Handler handler, Class<?> body, String type) {
        BodyObjects.conflict(
                        body,
                        type,
                        catalog.messageTypes().find(type).orElseThrow().validation())
                .ifPresent(conflict -> faults.add(handler + " cannot be used. " + conflict));
    }

    private List<Role> receiving(List<Role> roles, String type) {
        return roles.stream().filter(role -> arriving(role).contains(type)).toList();
    }

    /** A contract may list the broker's own message types, which have their own annotations. */
    private List<String> arriving(Role role) {
        return catalog.sendable(role.contract(), !role.initiator()).stream()
                .filter(type -> !SystemMessages.includes(
                        catalog.messageTypes().find(type).orElseThrow()))
                .toList();
    }

    private boolean serves(String contract) {
        return source.contracts().isEmpty() || source.contracts().contains(contract);
    }
}
