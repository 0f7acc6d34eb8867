package dev.parley.tsql.session;

import dev.parley.BrokerException;
import dev.parley.tsql.expression.Table;
import dev.parley.tsql.syntax.Notice;

/** Where a session's results and messages go. Each call returns once the reader can see them. */
public interface SessionOutput {

    /**
     * Shows a result set.
     *
     * @throws BrokerException if the rows could not be written, so that a RECEIVE does not commit unseen
     */
    void result(Table rows);

    void print(String text);

    void notice(Notice notice);

    /** This output for results and PRINT only. */
    default SessionOutput withoutNotices() {
        SessionOutput all = this;
        return new SessionOutput() {
            @Override
            public void result(Table rows) {
                all.result(rows);
            }

            @Override
            public void print(String text) {
                all.print(text);
            }

            @Override
            public void notice(Notice notice) {}
        };
    }
}
