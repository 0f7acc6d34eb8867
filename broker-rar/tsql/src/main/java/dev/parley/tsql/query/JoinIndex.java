package dev.parley.tsql.query;

import static java.util.Objects.requireNonNull;

import dev.parley.tsql.expression.Column;
import dev.parley.tsql.expression.Expression;
import dev.parley.tsql.expression.Scope;
import dev.parley.tsql.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows that a join on an id can match, so that joining endpoints to messages does not compare every pair. Ids
 * are GUIDs and whole numbers, which are equal exactly when their Java values are.
 */
final class JoinIndex {

    private final Map<Object, List<Integer>> places = new HashMap<>();
    private final @Nullable Expression sought;

    /** Indexes a table's rows, if the condition equates one of its columns with one of the tables before it. */
    JoinIndex(Scope.Binding table, List<List<Value>> rows, Expression on, Scope before) {
        Expression usable = null;
        for (int column = 0; column < table.columns().size() && usable == null; column++) {
            int wanted = column;
            usable = on.requiredOf(named -> table.indexOf(named) == wanted)
                    .filter(other -> other instanceof Column named && before.has(named) && index(rows, wanted))
                    .orElse(null);
        }
        sought = usable;
    }

    /** The indexes of the rows that can match this one, or empty if every row has to be compared. */
    Optional<List<Integer>> candidates(Scope left) {
        if (sought == null) {
            return Optional.empty();
        }
        Value id = sought.in(left);
        if (id.isNull() || places.isEmpty()) {
            return Optional.of(List.of());
        }
        return isLikeTheOthers(id) ? Optional.of(places.getOrDefault(id.data(), List.of())) : Optional.empty();
    }

    private boolean index(List<List<Value>> rows, int column) {
        places.clear();
        for (int place = 0; place < rows.size(); place++) {
            Value id = rows.get(place).get(column);
            if (!id.isNull()) {
                if (!isLikeTheOthers(id)) {
                    return false;
                }
                places.computeIfAbsent(requireNonNull(id.data()), unused -> new ArrayList<>())
                        .add(place);
            }
        }
        return true;
    }

    private boolean isLikeTheOthers(Value id) {
        boolean guid = id.data() instanceof UUID;
        return (guid || id.kind().isWhole())
                && places.keySet().stream().limit(1).allMatch(other -> other instanceof UUID == guid);
    }
}
