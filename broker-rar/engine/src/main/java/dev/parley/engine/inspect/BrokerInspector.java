package dev.parley.engine.inspect;

import dev.parley.engine.view.Views;

/** Everything that diagnosis and metrics may read of a broker, by subject. Thread-safe. */
public record BrokerInspector(
        NodeInspector node,
        Views views,
        DialogInspector dialogs,
        TransactionInspector transactions,
        TransmissionInspector transmissions,
        RequestInspector requests,
        MetricsReader metrics) {}
