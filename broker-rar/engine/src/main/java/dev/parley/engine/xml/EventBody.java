package dev.parley.engine.xml;

import dev.parley.engine.catalog.name.QualifiedName;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;

/** The body of an event notification, in SQL Server's shape and encoding. */
public final class EventBody {

    private static final DateTimeFormatter POST_TIME =
            DateTimeFormatter.ofPattern("yyyy-MM-dd'T'HH:mm:ss.SSS").withZone(ZoneOffset.UTC);

    private EventBody() {}

    public static byte[] write(String event, long at, QualifiedName queue) {
        String xml = "<EVENT_INSTANCE>"
                + element("EventType", event)
                + element("PostTime", POST_TIME.format(Instant.ofEpochMilli(at)))
                + element("SPID", "0")
                + element("ServerName", "parley")
                + element("LoginName", "parley")
                + element("UserName", QualifiedName.DEFAULT_SCHEMA)
                + element("DatabaseName", "parley")
                + element("SchemaName", queue.schema())
                + element("ObjectName", queue.name())
                + element("ObjectType", "QUEUE")
                + "</EVENT_INSTANCE>";
        return ('\uFEFF' + xml).getBytes(StandardCharsets.UTF_16LE);
    }

    private static String element(String name, String text) {
        return "<" + name + ">" + ErrorBody.escape(text) + "</" + name + ">";
    }
}
