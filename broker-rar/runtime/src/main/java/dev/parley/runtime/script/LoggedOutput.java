package dev.parley.runtime.script;

import dev.parley.BrokerException;
import dev.parley.tsql.expression.Table;
import dev.parley.tsql.session.SessionOutput;
import dev.parley.tsql.syntax.Notice;
import dev.parley.tsql.syntax.SqlErrorNumber;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes the output of an application's statements to the log, since there is no terminal. */
public final class LoggedOutput implements SessionOutput {

    private static final Logger LOG = LoggerFactory.getLogger(LoggedOutput.class);

    @Override
    public void result(Table rows) {
        throw new BrokerException(
                SqlErrorNumber.NOT_SUPPORTED,
                "A result set has nowhere to go here. Use views(), or the command line's run.");
    }

    @Override
    public void print(String text) {
        LOG.info("{}", text);
    }

    @Override
    public void notice(Notice notice) {
        LOG.info("{}", notice);
    }
}
