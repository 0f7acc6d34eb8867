package dev.parley.runtime.session;

import dev.parley.Dialog;
import dev.parley.DialogBuilder;
import dev.parley.engine.error.ArgumentChecks;
import dev.parley.engine.error.ErrorNumber;
import dev.parley.engine.request.NewDialog;
import java.time.Duration;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A BEGIN DIALOG that is being put together. */
record DialogClauses(AbstractSession session, NewDialog clauses) implements DialogBuilder {

    @Override
    public DialogBuilder from(String service) {
        return named(service, clauses.to(), clauses.toBroker(), clauses.contract());
    }

    @Override
    public DialogBuilder to(String service) {
        return named(clauses.from(), service, null, clauses.contract());
    }

    @Override
    public DialogBuilder to(String service, String brokerInstance) {
        return named(clauses.from(), service, brokerInstance, clauses.contract());
    }

    @Override
    public DialogBuilder on(String contract) {
        return named(
                clauses.from(),
                clauses.to(),
                clauses.toBroker(),
                ArgumentChecks.given(contract, ErrorNumber.CONTRACT_NULL, "contract name"));
    }

    @Override
    public DialogBuilder relatedTo(Dialog dialog) {
        return placed(
                ArgumentChecks.given(dialog, ErrorNumber.HANDLE_NULL, "related dialog")
                        .handle(),
                clauses.group(),
                clauses.lifetime());
    }

    @Override
    public DialogBuilder inGroup(UUID group) {
        return placed(clauses.relatedDialog(), SessionArguments.group(group), clauses.lifetime());
    }

    @Override
    public DialogBuilder lifetime(Duration lifetime) {
        return placed(
                clauses.relatedDialog(),
                clauses.group(),
                ArgumentChecks.given(lifetime, ErrorNumber.LIFETIME_NULL, "lifetime"));
    }

    @Override
    public DialogBuilder encryption(boolean required) {
        return new DialogClauses(
                session,
                new NewDialog(
                        clauses.from(),
                        clauses.to(),
                        clauses.toBroker(),
                        clauses.contract(),
                        clauses.relatedDialog(),
                        clauses.group(),
                        clauses.lifetime(),
                        required));
    }

    @Override
    public Dialog begin() {
        return new SessionDialog(session, session.run(statements -> statements.beginDialog(clauses)));
    }

    private DialogBuilder named(
            @Nullable String from, @Nullable String to, @Nullable String toBroker, String contract) {
        return new DialogClauses(
                session,
                new NewDialog(
                        from,
                        to,
                        toBroker,
                        contract,
                        clauses.relatedDialog(),
                        clauses.group(),
                        clauses.lifetime(),
                        clauses.encryption()));
    }

    private DialogBuilder placed(@Nullable UUID related, @Nullable UUID group, @Nullable Duration lifetime) {
        return new DialogClauses(
                session,
                new NewDialog(
                        clauses.from(),
                        clauses.to(),
                        clauses.toBroker(),
                        clauses.contract(),
                        related,
                        group,
                        lifetime,
                        clauses.encryption()));
    }
}
