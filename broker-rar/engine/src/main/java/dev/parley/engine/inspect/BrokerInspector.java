package dev.parley.engine.inspect;

import dev.parley.admin.BrokerViews;

/** Everything that diagnosis and metrics may read of a broker, by subject. Thread-safe. */
public record BrokerInspector(
        NodeInspector node,
        BrokerViews views,
        DialogInspector dialogs,
        TransactionInspector transactions,
        TransmissionInspector transmissions,
        MetricsReader metrics) {}
