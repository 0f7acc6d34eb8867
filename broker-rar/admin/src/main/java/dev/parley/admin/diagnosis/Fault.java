package dev.parley.admin.diagnosis;

import dev.parley.admin.diagnosis.Finding.RemedyForm;
import dev.parley.admin.diagnosis.Finding.Severity;
import dev.parley.engine.store.Alert;
import java.util.Optional;

/** A finding. */
record Fault(Severity severity, Kind kind, String object, String cause, Remedy mend, Optional<String> detail)
        implements Finding {

    static Fault of(Alert alert) {
        return error(Kind.valueOf(alert.kind().name()), alert.object(), alert.cause(), Remedy.advice(alert.remedy()))
                .as(alert.kind().holdsMessagesUp() ? Severity.ERROR : Severity.WARNING);
    }

    static Fault error(Kind kind, String object, String cause, Remedy mend) {
        return new Fault(Severity.ERROR, kind, object, cause, mend, Optional.empty());
    }

    static Fault warning(Kind kind, String object, String cause, Remedy mend) {
        return error(kind, object, cause, mend).as(Severity.WARNING);
    }

    Fault as(Severity changed) {
        return new Fault(changed, kind, object, cause, mend, detail);
    }

    Fault showing(Optional<String> evidence) {
        return new Fault(severity, kind, object, cause, mend, evidence);
    }

    Fault adding(String sentence) {
        return new Fault(severity, kind, object, cause + " " + sentence, mend, detail);
    }

    @Override
    public String remedy() {
        return mend.text();
    }

    @Override
    public RemedyForm remedyForm() {
        return mend.form();
    }
}
