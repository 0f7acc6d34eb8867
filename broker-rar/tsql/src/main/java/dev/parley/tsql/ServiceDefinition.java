package dev.parley.tsql;

import dev.parley.engine.catalog.Contract;
import dev.parley.engine.catalog.Draft;
import dev.parley.engine.catalog.QualifiedName;
import dev.parley.engine.catalog.Service;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** CREATE SERVICE. Each contract is an option of its own with no default, so that none is ever taken off. */
record ServiceDefinition(Position at, String name, Reference<QualifiedName> queue, List<Reference<String>> contracts)
        implements Definition {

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
        draft.createService(name, queue.in(draft.queues()), accepted(draft));
    }

    @Override
    public void check(Draft draft) {
        queue.in(draft.queues());
        Draft.idsOf(name, accepted(draft));
    }

    @Override
    public Map<String, String> options() {
        Map<String, String> options = new HashMap<>();
        options.put(QUEUE, Definition.folded(queue.name()));
        contracts.forEach(contract -> options.put(CONTRACT + contract.name(), "ACCEPTED"));
        return options;
    }

    @Override
    public void alter(Draft draft, String option) {
        Service before = draft.services().get(name);
        if (option.equals(QUEUE)) {
            draft.alterService(
                    new Service(before.id(), name, queue.in(draft.queues()).id(), before.contracts()));
        } else {
            Set<Integer> accepted = new HashSet<>(before.contracts());
            accepted.add(
                    draft.contracts().get(option.substring(CONTRACT.length())).id());
            draft.alterService(new Service(before.id(), name, before.queue(), accepted));
        }
    }

    private List<Contract> accepted(Draft draft) {
        return contracts.stream()
                .map(contract -> contract.in(draft.contracts()))
                .toList();
    }
}
