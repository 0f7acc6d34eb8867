package dev.parley.engine.upgrade;

import dev.parley.engine.catalog.format.CatalogFormat;
import dev.parley.engine.mailbox.Mailbox;
import dev.parley.engine.mailbox.MailboxRows;
import dev.parley.engine.table.Row;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The mailboxes that format 1 kept in the text of the catalog, under keys such as {@code mailbox.<id>.name}. */
public record Format1Mailboxes(String catalog) {

    private static final String PREFIX = "mailbox.";
    private static final Pattern NAME = Pattern.compile("mailbox\\.(\\d+)\\.name");

    public List<Row> rows() {
        Properties stored = new Properties();
        try {
            stored.load(new StringReader(catalog));
            return stored.stringPropertyNames().stream()
                    .map(NAME::matcher)
                    .filter(Matcher::matches)
                    .map(name -> read(stored, Integer.parseInt(name.group(1))))
                    .flatMap(mailbox -> MailboxRows.of(mailbox).stream())
                    .toList();
        } catch (IOException | IllegalArgumentException e) {
            throw CatalogFormat.damaged(e);
        }
    }

    /** The rest of the catalog. Each key has a line of its own. */
    public String definitions() {
        return catalog.lines()
                .filter(line -> !line.startsWith(PREFIX))
                .map(line -> line + "\n")
                .collect(Collectors.joining());
    }

    private static Mailbox read(Properties stored, int id) {
        UnaryOperator<String> text = key -> stored.getProperty(PREFIX + id + "." + key, "");
        String name = text.apply("name");
        Mailbox.Purpose purpose;
        if (stored.containsKey(PREFIX + id + ".topic")) {
            purpose = new Mailbox.Subscription(
                    text.apply("topic"),
                    text.apply("term.selector"),
                    text.apply("term.excluded"),
                    Boolean.parseBoolean(text.apply("term.shared")));
        } else {
            purpose = name.startsWith("client:") ? new Mailbox.ClientId() : new Mailbox.TemporaryDestination();
        }
        Set<UUID> holders = Stream.of(text.apply("holders").split(",", -1))
                .filter(holder -> !holder.isEmpty())
                .map(UUID::fromString)
                .collect(Collectors.toSet());
        // Anything but a clear "false" keeps the mailbox, and so its messages.
        boolean durable = !text.apply("durable").equals("false");
        return new Mailbox(
                id,
                name,
                purpose,
                durable,
                holders,
                text.apply("creator").isEmpty() ? null : Integer.valueOf(text.apply("creator")));
    }
}
