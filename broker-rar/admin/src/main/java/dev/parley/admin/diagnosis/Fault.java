package dev.parley.admin.diagnosis;

import dev.parley.admin.diagnosis.Finding.RemedyForm;
import dev.parley.admin.diagnosis.Finding.Severity;
import dev.parley.engine.store.Alert;
import java.util.Optional;

/** A {@link Finding} as the checks build it, a part at a time. */
record Fault(Severity severity, Kind kind, String object, String cause, Remedy proposal, Optional<String> detail)
        implements Finding {

    static Fault of(Alert alert) {
        return error(Kind.valueOf(alert.kind().name()), alert.object(), alert.cause(), Remedy.advice(alert.remedy()))
                .withSeverity(alert.kind().holdsMessagesUp() ? Severity.ERROR : Severity.WARNING);
    }

    static Fault error(Kind kind, String object, String cause, Remedy proposal) {
        return new Fault(Severity.ERROR, kind, object, cause, proposal, Optional.empty());
    }

    static Fault warning(Kind kind, String object, String cause, Remedy proposal) {
        return error(kind, object, cause, proposal).withSeverity(Severity.WARNING);
    }

    Fault withSeverity(Severity changed) {
        return new Fault(changed, kind, object, cause, proposal, detail);
    }

    Fault withDetail(Optional<String> evidence) {
        return new Fault(severity, kind, object, cause, proposal, evidence);
    }

    Fault withSentence(String sentence) {
        return new Fault(severity, kind, object, cause + " " + sentence, proposal, detail);
    }

    @Override
    public String remedy() {
        return proposal.text();
    }

    @Override
    public RemedyForm remedyForm() {
        return proposal.form();
    }
}
