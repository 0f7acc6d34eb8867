package dev.parley.tsql.run;

import dev.parley.BrokerException;
import dev.parley.tsql.deploy.GuardCondition;
import dev.parley.tsql.deploy.GuardReader;
import dev.parley.tsql.deploy.ScriptClassifier;
import dev.parley.tsql.expression.Expression;
import dev.parley.tsql.syntax.ScriptError;
import dev.parley.tsql.syntax.ScriptPosition;
import dev.parley.tsql.syntax.StatementOrigin;
import dev.parley.tsql.syntax.Token;
import java.util.List;
import java.util.regex.Pattern;

/** The statements that hold other statements, or jump out of them. */
final class ControlFlow {

    /** The views in which an IF can find an object that another database has created. */
    private static final Pattern SHARED_VIEWS =
            Pattern.compile("(?i)service_message_types|service_contracts|xml_schema_collections");

    private ControlFlow() {}

    private static boolean holds(ScriptSession session, ScriptPosition at, Expression condition) {
        return session.runner().test(at, () -> condition.in(session.scope()).isTrue());
    }

    record Block(List<Statement> statements) implements Statement {
        @Override
        public Flow run(ScriptSession session) {
            int next = 0;
            while (next < statements.size()) {
                List<Statement> creations =
                        session.transactions().storesEachDefinition() ? creationsFrom(next) : List.of();
                if (creations.size() > 1) {
                    // Each write stores the whole catalog, and nothing in the script can look between these.
                    session.transactions()
                            .storeTogether(
                                    creations.get(0).creationAt().orElseThrow(),
                                    () -> creations.forEach(creation -> creation.run(session)));
                    next += creations.size();
                } else {
                    Flow flow = statements.get(next++).run(session);
                    if (flow != Flow.NEXT) {
                        return flow;
                    }
                }
            }
            return Flow.NEXT;
        }

        private List<Statement> creationsFrom(int first) {
            int end = first;
            while (end < statements.size() && statements.get(end).creationAt().isPresent()) {
                end++;
            }
            return statements.subList(first, end);
        }

        @Override
        public void classify(ScriptClassifier classifier) {
            statements.forEach(statement -> statement.classify(classifier));
        }
    }

    /**
     * IF, with an empty block for a missing ELSE.
     *
     * @param source the tokens of the condition
     * @param guarded the definitions in its branches; empty if a branch has a USE, since their database is then unknown
     */
    record If(
            ScriptPosition at,
            Expression condition,
            List<Token> source,
            Statement then,
            Statement otherwise,
            List<DefinitionStatement> guarded)
            implements Statement {
        @Override
        public Flow run(ScriptSession session) {
            guarded.forEach(define -> define.checkGuarded(session));
            Flow flow = (holds(session, at, condition) ? then : otherwise).run(session);
            if (source.stream()
                    .anyMatch(token -> SHARED_VIEWS.matcher(token.content()).matches())) {
                guarded.forEach(define -> define.afterGuard(session));
            }
            return flow;
        }

        @Override
        public void classify(ScriptClassifier classifier) {
            GuardReader.Outcome outcome = GuardReader.read(at, source);
            if (outcome.isKnown()) {
                (outcome.holds() ? then : otherwise).classify(classifier);
            } else {
                classifier.guards().under(outcome.guards(), () -> {
                    then.classify(classifier);
                    otherwise.classify(classifier);
                });
            }
        }
    }

    record While(ScriptPosition at, Expression condition, Statement body) implements Statement {
        @Override
        public Flow run(ScriptSession session) {
            while (holds(session, at, condition)) {
                Flow flow = body.run(session);
                if (flow == Flow.BREAK || flow == Flow.RETURN) {
                    return flow == Flow.BREAK ? Flow.NEXT : flow;
                }
            }
            return Flow.NEXT;
        }

        @Override
        public void classify(ScriptClassifier classifier) {
            classifier.guards().under(List.of(GuardCondition.unknown(at)), () -> body.classify(classifier));
        }
    }

    record Try(Statement body, ScriptPosition handlerAt, Statement handler) implements Statement {
        @Override
        public Flow run(ScriptSession session) {
            try {
                return body.run(session);
            } catch (ScriptError e) {
                if (e.isUnsupported() || e.errorNumber() == BrokerException.CLOSED) {
                    throw e;
                }
                return session.runner().handle(e, () -> handler.run(session));
            }
        }

        @Override
        public void classify(ScriptClassifier classifier) {
            body.classify(classifier);
            classifier.passOver(handlerAt, "the CATCH block");
        }
    }

    record Jump(StatementOrigin origin, Flow flow) implements Statement {
        @Override
        public Flow run(ScriptSession session) {
            return flow;
        }

        @Override
        public void classify(ScriptClassifier classifier) {
            classifier.passOver(origin.at(), origin.words());
            if (flow == Flow.RETURN) {
                classifier.returns(origin.at());
            }
        }
    }
}
