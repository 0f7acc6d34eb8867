package dev.parley.testing.broker;

import dev.parley.engine.Engine;
import dev.parley.runtime.broker.BrokerParts;
import dev.parley.tsql.expression.Table;
import dev.parley.tsql.run.ScriptSession;
import dev.parley.tsql.session.ScriptBroker;
import dev.parley.tsql.session.SessionOutput;
import dev.parley.tsql.syntax.BatchSplitter;
import dev.parley.tsql.syntax.Notice;
import dev.parley.tsql.syntax.ScriptVariables;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Short words in many writing systems, and the ways in which T-SQL can send them. */
public final class TextSamples {

    public static final List<String> WORDS = List.of(
            "a",
            "ok",
            "café",
            "Ã©",
            "5 €",
            "Müller & Söhne <5>",
            "Łódź",
            "İı",
            "Да",
            "Ωμέγα",
            "שלום",
            "مرحبا",
            "नमस्ते",
            "ไทย",
            "你好",
            "中",
            "こんにちは",
            "한국",
            "Việt",
            "😀");

    /** A T-SQL expression, and the text that it sends. */
    public record Sample(String expression, String text) {}

    private TextSamples() {}

    /** Each word as nvarchar, as UTF-8, and as Windows-1252 if that can hold it. */
    public static List<Sample> inTsql() {
        List<Sample> samples = new ArrayList<>();
        for (String word : WORDS) {
            samples.add(new Sample("N'%s'".formatted(word), word));
            samples.add(new Sample(
                    "CAST(N'%s' COLLATE Latin1_General_100_CI_AS_SC_UTF8 AS VARCHAR(MAX))".formatted(word), word));
            if (Charset.forName("windows-1252").newEncoder().canEncode(word)) {
                samples.add(new Sample("'%s'".formatted(word), word));
            }
        }
        return samples;
    }

    /** Runs a script, and gives each value of each row that it selects or receives. */
    public static List<String> run(Engine engine, String script) {
        List<String> values = new ArrayList<>();
        SessionOutput output = new SessionOutput() {
            @Override
            public void result(Table table) {
                table.rows().forEachOrdered(row -> row.forEach(value -> print(value.toString())));
            }

            @Override
            public void print(String text) {
                values.add(text);
            }

            @Override
            public void notice(Notice notice) {
                print(notice.toString());
            }
        };
        try (ScriptSession session =
                ScriptSession.open(ScriptBroker.of(engine), BrokerParts.scriptWaits(engine), output)) {
            new BatchSplitter("script", new ScriptVariables(Map.of())).read(script.lines(), session::run);
        }
        return values;
    }
}
