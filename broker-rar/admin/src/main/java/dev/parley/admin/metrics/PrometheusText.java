package dev.parley.admin.metrics;

import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes samples in Prometheus's text format. */
final class PrometheusText {
    private final Map<String, GaugeSnapshot.Builder> gauges = new HashMap<>();
    private final Map<String, CounterSnapshot.Builder> counters = new HashMap<>();

    private PrometheusText() {}

    static String of(List<Sample> samples) {
        PrometheusText text = new PrometheusText();
        samples.forEach(text::add);
        return text.write();
    }

    private void add(Sample sample) {
        Labels.Builder labels = Labels.builder();
        sample.labels().forEach(labels::label);
        if (sample.kind() == Sample.Kind.GAUGE) {
            gauges.computeIfAbsent(
                            sample.name(),
                            name -> GaugeSnapshot.builder().name(name).help(sample.help()))
                    .dataPoint(GaugeSnapshot.GaugeDataPointSnapshot.builder()
                            .labels(labels.build())
                            .value(sample.value())
                            .build());
        } else {
            counters.computeIfAbsent(
                            sample.name(),
                            name -> CounterSnapshot.builder().name(name).help(sample.help()))
                    .dataPoint(CounterSnapshot.CounterDataPointSnapshot.builder()
                            .labels(labels.build())
                            .value(sample.value())
                            .build());
        }
    }

    private String write() {
        MetricSnapshots.Builder metrics = MetricSnapshots.builder();
        gauges.values().forEach(gauge -> metrics.metricSnapshot(gauge.build()));
        counters.values().forEach(counter -> metrics.metricSnapshot(counter.build()));
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try {
            PrometheusTextFormatWriter.create().write(text, metrics.build());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString(StandardCharsets.UTF_8);
    }
}
