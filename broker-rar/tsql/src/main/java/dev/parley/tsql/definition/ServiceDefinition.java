package dev.parley.tsql.definition;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.catalog.edit.Draft;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.Contract;
import dev.parley.engine.catalog.object.Service;
import dev.parley.engine.error.ErrorNumber;
import dev.parley.tsql.definition.Definition.Subject;
import dev.parley.tsql.syntax.ScriptPosition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * CREATE or ALTER SERVICE. Each contract is an option of its own with no default, so that a deployment never takes one
 * off.
 *
 * @param queue null if an ALTER does not change the queue
 */
public record ServiceDefinition(
        ScriptPosition at,
        boolean creates,
        String name,
        @Nullable Reference<QualifiedName> queue,
        List<Reference<String>> contracts,
        List<Reference<String>> withdrawn)
        implements PlainDefinition {

    private static final String QUEUE = "ON QUEUE";
    private static final String CONTRACT = "CONTRACT ";

    @Override
    public Subject subject() {
        return Subject.of(Kind.SERVICE, name);
    }

    @Override
    public Optional<Integer> id(Draft draft) {
        return draft.services().find(name).map(Service::id);
    }

    @Override
    public void execute(Draft draft) {
        if (creates) {
            draft.createService(name, requireNonNull(queue).in(draft.queues()), in(draft, contracts));
            return;
        }
        Service before = draft.services().get(name);
        List<Contract> accepted = new ArrayList<>(
                before.contracts().stream().map(draft.contracts()::byId).toList());
        for (Reference<String> contract : withdrawn) {
            if (!accepted.remove(contract.in(draft.contracts()))) {
                throw contract.at()
                        .error(
                                ErrorNumber.NOT_FOUND,
                                "Service " + subject().name() + " does not list contract "
                                        + QualifiedName.quote(contract.name()) + ".");
            }
        }
        accepted.addAll(in(draft, contracts));
        draft.alterService(new Service(before.id(), name, queueOf(before, draft), Draft.idsOf(name, accepted)));
    }

    @Override
    public void check(Draft draft) {
        queueOf(draft.services().get(name), draft);
        Draft.idsOf(name, in(draft, contracts));
    }

    @Override
    public Map<String, String> options() {
        Map<String, String> options = new HashMap<>();
        if (queue != null) {
            options.put(QUEUE, Definition.folded(queue.name()));
        }
        contracts.forEach(contract -> options.put(CONTRACT + contract.name(), "ACCEPTED"));
        return options;
    }

    @Override
    public void alter(Draft draft, String option) {
        Service before = draft.services().get(name);
        if (option.equals(QUEUE)) {
            draft.alterService(new Service(before.id(), name, queueOf(before, draft), before.contracts()));
        } else {
            Set<Integer> accepted = new HashSet<>(before.contracts());
            accepted.add(
                    draft.contracts().get(option.substring(CONTRACT.length())).id());
            draft.alterService(new Service(before.id(), name, before.queue(), accepted));
        }
    }

    public ServiceDefinition withoutWithdrawals() {
        return new ServiceDefinition(at, creates, name, queue, contracts, List.of());
    }

    private int queueOf(Service before, Draft draft) {
        return queue == null ? before.queue() : queue.in(draft.queues()).id();
    }

    private static List<Contract> in(Draft draft, List<Reference<String>> names) {
        return names.stream().map(contract -> contract.in(draft.contracts())).toList();
    }
}
