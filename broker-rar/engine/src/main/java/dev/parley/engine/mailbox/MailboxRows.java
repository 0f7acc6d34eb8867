package dev.parley.engine.mailbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.parley.engine.table.LapsedMailboxRow;
import dev.parley.engine.table.MailboxHolderRow;
import dev.parley.engine.table.MailboxRow;
import dev.parley.engine.table.Row;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns a mailbox into its rows, and back.
 *
 * <p>A name, a topic or a selector must come back exactly, although no stored text can hold NUL or half a surrogate pair. So those
 * and the percent sign are stored as a percent sign and four hexadecimal digits.
 */
public final class MailboxRows {

    private static final Pattern UNSTORABLE = Pattern.compile("[%\\x00\\p{Cs}]");
    private static final Pattern ESCAPED = Pattern.compile("%(\\p{XDigit}{4})");

    private MailboxRows() {}

    public static List<Row> of(Mailbox mailbox) {
        List<Row> rows = new ArrayList<>();
        String name = escape(mailbox.name());
        UUID id = hash("mailbox " + name);
        if (mailbox.purpose() instanceof Mailbox.Subscription to) {
            rows.add(new MailboxRow(
                    id,
                    mailbox.id(),
                    MailboxRow.Kind.SUBSCRIPTION,
                    name,
                    mailbox.durable(),
                    mailbox.creator(),
                    escape(to.topic()),
                    escape(to.selector()),
                    escape(to.excluded()),
                    to.shared()));
        } else {
            MailboxRow.Kind kind = mailbox.purpose() instanceof Mailbox.ClientId
                    ? MailboxRow.Kind.CLIENT_ID
                    : MailboxRow.Kind.TEMPORARY_DESTINATION;
            rows.add(new MailboxRow(
                    id, mailbox.id(), kind, name, mailbox.durable(), mailbox.creator(), null, null, null, false));
        }
        mailbox.holders()
                .forEach(node -> rows.add(
                        new MailboxHolderRow(hash("holder " + mailbox.id() + " " + node), mailbox.id(), node)));
        return rows;
    }

    static LapsedMailboxRow lapsed(Mailbox mailbox, long at) {
        return new LapsedMailboxRow(hash("lapsed " + mailbox.id()), mailbox.id(), mailbox.name(), mailbox.topic(), at);
    }

    static Mailbox toMailbox(MailboxRow row, Set<UUID> holders) {
        Mailbox.Purpose purpose = switch (row.kind()) {
            case SUBSCRIPTION ->
                new Mailbox.Subscription(
                        unescape(row.topic()), unescape(row.selector()), unescape(row.excluded()), row.shared());
            case TEMPORARY_DESTINATION -> new Mailbox.TemporaryDestination();
            case CLIENT_ID -> new Mailbox.ClientId();
        };
        return new Mailbox(row.service(), unescape(row.name()), purpose, row.durable(), holders, row.creator());
    }

    private static UUID hash(String key) {
        return UUID.nameUUIDFromBytes(key.getBytes(UTF_8));
    }

    private static String escape(String text) {
        return UNSTORABLE
                .matcher(text)
                .replaceAll(
                        found -> "%" + HexFormat.of().toHexDigits(found.group().charAt(0)));
    }

    private static String unescape(@Nullable String text) {
        return ESCAPED.matcher(requireNonNullElse(text, ""))
                .replaceAll(
                        found -> Matcher.quoteReplacement(Character.toString(HexFormat.fromHexDigits(found.group(1)))));
    }
}
