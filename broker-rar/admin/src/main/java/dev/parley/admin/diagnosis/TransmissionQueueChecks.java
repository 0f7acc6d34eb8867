package dev.parley.admin.diagnosis;

import dev.parley.admin.diagnosis.Finding.Severity;
import dev.parley.engine.inspect.WaitingDialog;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds out why messages wait in the transmission queue. Other checks report a disabled broker or queue. */
record TransmissionQueueChecks(CheckContext context) {

    Stream<Fault> faults() {
        if (!context.catalog().options().enabled()) {
            return Stream.empty();
        }
        return context.broker().transmissions().waitingDialogs(context.catalog()).stream()
                .flatMap(dialog -> faultOf(dialog)
                        .map(fault ->
                                fault.withSentence("Messages wait in the transmission queue, such as those of dialog "
                                        + dialog.handle() + "."))
                        .stream());
    }

    private Optional<Fault> faultOf(WaitingDialog dialog) {
        Optional<Fault> route = new RouteChecks(context).fault(dialog.target());
        return dialog instanceof WaitingDialog.Remote remote ? route.or(() -> remoteFault(remote)) : route;
    }

    /** The stored status may be out of date, so whatever is wrong in this broker's catalog now is reported instead. */
    private Optional<Fault> remoteFault(WaitingDialog.Remote dialog) {
        return new PeerChecks(context)
                .endpoint()
                .or(() -> dialog.encryptingService()
                        .flatMap(sender -> new CertificateChecks(context)
                                .dialogSecurity(sender, dialog.target().service())))
                .or(() -> fromStatus(dialog));
    }

    private Optional<Fault> fromStatus(WaitingDialog.Remote dialog) {
        boolean overdue = dialog.oldestQueuedAt().stream().anyMatch(at -> at <= context.overdueSince());
        return dialog.onlyUnacknowledged() && !overdue
                ? Optional.empty()
                : Optional.of(PeerChecks.peerFault(dialog.target().service(), dialog.status())
                        .withSeverity(overdue ? Severity.ERROR : Severity.WARNING));
    }
}
