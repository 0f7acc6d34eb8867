package dev.parley.tsql.run;

import dev.parley.BrokerException;
import dev.parley.tsql.definition.Guard;
import dev.parley.tsql.definition.Survey;
import dev.parley.tsql.query.Expression;
import dev.parley.tsql.syntax.Position;
import dev.parley.tsql.syntax.ScriptError;
import dev.parley.tsql.syntax.Token;
import java.util.List;

/** The statements that hold other statements, or jump out of them. */
final class Control {

    private Control() {}

    record Block(List<Statement> statements) implements Statement {
        @Override
        public Flow run(Session session) {
            for (Statement statement : statements) {
                Flow flow = statement.run(session);
                if (flow != Flow.NEXT) {
                    return flow;
                }
            }
            return Flow.NEXT;
        }

        @Override
        public void survey(Survey survey) {
            statements.forEach(statement -> statement.survey(survey));
        }
    }

    /**
     * IF, with an empty block for a missing ELSE.
     *
     * @param source the tokens of the condition
     * @param guarded the definitions in its branches, unless a USE there leaves their database open
     */
    record If(
            Position at,
            Expression condition,
            List<Token> source,
            Statement then,
            Statement otherwise,
            List<Define> guarded)
            implements Statement {
        @Override
        public Flow run(Session session) {
            guarded.forEach(define -> define.checkGuarded(session));
            return (session.test(at, condition) ? then : otherwise).run(session);
        }

        @Override
        public void survey(Survey survey) {
            GuardReader.Outcome outcome = GuardReader.read(at, source);
            if (outcome.isKnown()) {
                (outcome.holds() ? then : otherwise).survey(survey);
            } else {
                survey.guards().under(outcome.guards(), () -> {
                    then.survey(survey);
                    otherwise.survey(survey);
                });
            }
        }
    }

    record While(Position at, Expression condition, Statement body) implements Statement {
        @Override
        public Flow run(Session session) {
            while (session.test(at, condition)) {
                Flow flow = body.run(session);
                if (flow == Flow.BREAK || flow == Flow.RETURN) {
                    return flow == Flow.BREAK ? Flow.NEXT : flow;
                }
            }
            return Flow.NEXT;
        }

        @Override
        public void survey(Survey survey) {
            survey.guards().under(List.of(Guard.unknown(at)), () -> body.survey(survey));
        }
    }

    record Try(Statement body, Position handlerAt, Statement handler) implements Statement {
        @Override
        public Flow run(Session session) {
            try {
                return body.run(session);
            } catch (ScriptError e) {
                if (e.isUnsupported() || e.errorNumber() == BrokerException.CLOSED) {
                    throw e;
                }
                return session.handle(e, () -> handler.run(session));
            }
        }

        @Override
        public void survey(Survey survey) {
            body.survey(survey);
            survey.passOver(handlerAt, "the CATCH block");
        }
    }

    record Jump(Origin origin, Flow flow) implements Statement {
        @Override
        public Flow run(Session session) {
            return flow;
        }

        @Override
        public void survey(Survey survey) {
            survey.passOver(origin.at(), origin.words());
            if (flow == Flow.RETURN) {
                survey.returns(origin.at());
            }
        }
    }
}
