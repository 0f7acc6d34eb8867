package dev.parley.broker.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.parley.broker.tracing.Spans;
import dev.parley.testing.broker.Cluster;
import dev.parley.testing.broker.ManualExamples;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.util.List;
import org.junit.jupiter.api.Test;

class SqlTracingTest extends SqlTest {
    @Test
    void aDeliveryContinuesTheTraceThatSqlGaveInItsHeaders() throws Exception {
        Spans spans = new Spans();
        spans.record(broker);
        Cluster.listen(broker, delivery -> {}, "queue", "JobQueue");
        Cluster.listen(broker, delivery -> {});

        sql.run(ManualExamples.blocks("operations/tracing.md", "sql").get(0));
        sql.run(
                "SELECT parley.send(?, 'Request', 'a', headers => jsonb_build_object('traceparent', ?))",
                sql.begin(),
                Spans.HEADER);

        assertThat(List.of(spans.only("process Jobs"), spans.only("process Server")))
                .extracting(SpanData::getTraceId, SpanData::getParentSpanId)
                .containsOnly(tuple(Spans.TRACE, Spans.PARENT));
    }
}
