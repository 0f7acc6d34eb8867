package dev.parley.tsql.run;

import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.message.Received;
import dev.parley.engine.request.Selection;
import dev.parley.tsql.expression.Expression;
import dev.parley.tsql.expression.Scope;
import dev.parley.tsql.expression.Table;
import dev.parley.tsql.expression.TableVariable;
import dev.parley.tsql.query.Projection;
import dev.parley.tsql.syntax.ScriptPosition;
import dev.parley.tsql.value.Value;
import dev.parley.tsql.views.QueueRows;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * RECEIVE. If its rows cannot be worked out or written, it has consumed nothing.
 *
 * @param check refuses a column that the queue lacks
 * @param laterRefusal the first statement further on in the batch that Parley cannot run
 */
record ReceiveStatement(
        ScriptPosition at,
        QualifiedName queue,
        Expression top,
        @Nullable Filter filter,
        Projection projection,
        Consumer<Scope> check,
        @Nullable TableVariable into,
        Supplier<Optional<RefusedStatement>> laterRefusal)
        implements ReceiveParser.Wait {

    /** The WHERE clause: a dialog's handle, or else a group's id. */
    record Filter(boolean dialog, RequiredValue id) {}

    @Override
    public void run(ScriptSession session, Duration patience) {
        // Outside a transaction RECEIVE commits at once. If a later statement will be refused, fail now and keep the
        // messages.
        if (!session.transactions().isOpen() && (into != null || projection.assigns())) {
            laterRefusal.get().ifPresent(refused -> {
                throw refused.error();
            });
        }
        Selection selection = selection(session, !patience.isZero());
        Table nothing = rows(session, QueueRows.none(session.broker().catalogs().current()));
        boolean received = session.waiting()
                .until(
                        queue,
                        selection.top() == 0 ? Duration.ZERO : patience,
                        () -> session.transactions().atomically(statements -> {
                            List<Received> messages = session.access().receive(statements, selection);
                            if (!messages.isEmpty()) {
                                deliver(
                                        session,
                                        rows(
                                                session,
                                                QueueRows.received(
                                                        messages,
                                                        statements,
                                                        session.broker()
                                                                .catalogs()
                                                                .current())));
                            }
                            return !messages.isEmpty();
                        }));
        if (!received) {
            deliver(session, nothing);
            if (!patience.isZero()) {
                session.waitNotices().afterVainWait(at, queue);
            }
        }
    }

    private Selection selection(ScriptSession session, boolean polling) {
        UUID id = filter == null ? null : filter.id().in(session).uuid();
        boolean dialog = filter != null && filter.dialog();
        int most = (int) Math.min(Integer.MAX_VALUE, top.in(session.scope()).whole());
        return new Selection(queue, dialog ? id : null, dialog ? null : id, most, polling);
    }

    private Table rows(ScriptSession session, Table all) {
        Function<List<Value>, Scope> scope = row -> session.scope().with(queue.name(), all.columns(), row);
        Scope header = scope.apply(Collections.nCopies(all.columns().size(), Value.NULL));
        check.accept(header);
        return projection.of(header, () -> all.rows().map(scope));
    }

    private void deliver(ScriptSession session, Table projected) {
        List<List<Value>> rows = projected.rows().toList();
        Table table = new Table(projected.columns(), needs -> rows.stream());
        if (into != null) {
            into.insert(List.of(), table, session.scope());
        } else if (!projection.assigns()) {
            session.output().result(table);
        }
        session.runner().count(rows.size());
    }
}
