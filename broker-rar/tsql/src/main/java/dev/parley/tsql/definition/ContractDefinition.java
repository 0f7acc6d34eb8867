package dev.parley.tsql.definition;

import dev.parley.engine.catalog.edit.Draft;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.Contract;
import dev.parley.engine.catalog.object.SentBy;
import dev.parley.tsql.definition.Definition.Subject;
import dev.parley.tsql.syntax.ScriptPosition;
import dev.parley.tsql.syntax.SqlErrorNumber;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** CREATE CONTRACT. It has no options, because a contract cannot be altered. */
record ContractDefinition(ScriptPosition at, String name, List<Line> lines) implements SharedDefinition {

    record Line(Reference<String> type, SentBy sentBy) {}

    @Override
    public Subject subject() {
        return Subject.of(Kind.CONTRACT, name);
    }

    @Override
    public Optional<Integer> id(Draft draft) {
        return draft.contracts().find(name).map(Contract::id);
    }

    @Override
    public void execute(Draft draft) {
        draft.createContract(name, usages(draft));
    }

    @Override
    public boolean describes(Draft draft) {
        return Draft.termsOf(name, usages(draft))
                .equals(draft.contracts().get(name).messageTypes());
    }

    @Override
    public void check(Draft draft) {
        Map<Integer, SentBy> wanted = Draft.termsOf(name, usages(draft));
        Map<Integer, SentBy> existing = draft.contracts().get(name).messageTypes();
        if (wanted.equals(existing)) {
            return;
        }
        String differences = Stream.concat(wanted.keySet().stream(), existing.keySet().stream())
                .distinct()
                .sorted()
                .filter(type -> wanted.get(type) != existing.get(type))
                .map(type -> QualifiedName.quote(draft.messageTypes().byId(type).name()) + " is "
                        + describe(existing.get(type)) + " and would be " + describe(wanted.get(type)))
                .collect(Collectors.joining("; "));
        throw at.error(
                SqlErrorNumber.CONFLICT,
                "Contract " + subject().name() + " exists and cannot change, because dialogs rely on it: " + differences
                        + ". Create a contract with a new name, and list both on the service.");
    }

    @Override
    public Map<String, String> options() {
        return Map.of();
    }

    @Override
    public void alter(Draft draft, String option) {
        throw new IllegalStateException("Bug: a contract has no option " + option);
    }

    private List<Draft.Usage> usages(Draft draft) {
        return lines.stream()
                .map(line -> new Draft.Usage(line.type().in(draft.messageTypes()), line.sentBy()))
                .toList();
    }

    private static String describe(@Nullable SentBy sentBy) {
        return sentBy == null ? "absent" : "SENT BY " + sentBy;
    }
}
