package dev.parley.it.benchmark.growth.job;

import static dev.parley.it.benchmark.growth.job.Backlogs.FROM;
import static dev.parley.it.benchmark.growth.job.Backlogs.OTHER;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.BrokerSession;
import dev.parley.XABrokerSession;
import dev.parley.it.benchmark.growth.Job;
import dev.parley.it.benchmark.growth.Trial;
import java.util.List;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;

/** Start-up, and the recovery of prepared branches. */
final class RestartJobs {
    static final List<Job> ALL =
            List.of(new Job("start-up", 1000, RestartJobs::startUp), new Job("recovery", 50, RestartJobs::recovery));

    private record Branch(int number) implements Xid {
        @Override
        public int getFormatId() {
            return 1;
        }

        @Override
        public byte[] getGlobalTransactionId() {
            return ("growth" + number).getBytes(UTF_8);
        }

        @Override
        public byte[] getBranchQualifier() {
            return new byte[] {1};
        }
    }

    private RestartJobs() {}

    private static void startUp(Trial trial) throws Exception {
        OperatorJobs.fill(trial);
        trial.stop();
        trial.flat("Starting with a backlog, up to the first message", () -> {
            trial.start();
            Backlogs.drainPlain(trial, OTHER, 1);
        });
        trial.flat("An idle second with a backlog", () -> Thread.sleep(Math.min(1000, trial.size())));
    }

    private static void recovery(Trial trial) throws Exception {
        Backlogs.define(trial);
        Backlogs.dialogs(trial, FROM, OTHER, trial.size());
        trial.awaitRest();
        trial.linear("Preparing branches that each receive and reply", () -> {
            for (int number = 0; number < trial.size(); number++) {
                prepare(trial, new Branch(number));
            }
        });
        try (BrokerSession session = trial.parley().createSession()) {
            trial.flatSteps(
                    "A new dialog's message beside prepared branches", number -> BacklogJobs.passOnNewDialog(session));
        }
        trial.stop();
        trial.linear("Starting, recovering and committing them", () -> {
            trial.start();
            try (XABrokerSession session = trial.parley().createXASession()) {
                for (Xid branch : session.xaResource().recover(XAResource.TMSTARTRSCAN | XAResource.TMENDRSCAN)) {
                    session.xaResource().commit(branch, false);
                }
            }
        });
        Backlogs.checkDepth(trial, OTHER, 0);
        Backlogs.checkDepth(trial, FROM, trial.size());
    }

    private static void prepare(Trial trial, Xid branch) throws XAException {
        try (XABrokerSession session = trial.parley().createXASession()) {
            session.xaResource().start(branch, XAResource.TMNOFLAGS);
            Backlogs.next(session, OTHER).dialog().send("DEFAULT", "reply");
            session.xaResource().end(branch, XAResource.TMSUCCESS);
            session.xaResource().prepare(branch);
        }
    }
}
