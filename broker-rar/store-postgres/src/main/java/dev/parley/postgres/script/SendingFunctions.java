package dev.parley.postgres.script;

import static java.util.stream.Collectors.joining;

import dev.parley.engine.catalog.object.MessageType;
import dev.parley.engine.catalog.object.Principal;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.sql.RequestedPost;
import java.util.List;

/** The script of the functions with which applications send from SQL. */
public final class SendingFunctions {

    private static final String CLOSING = "sending/grants.sql";

    private static final List<String> BODY_TYPES = List.of("text", "bytea", "json", "jsonb", "xml");

    // A function names its schema's tables. After a rename, that name may be another broker's.
    private static final String CHECK_SCHEMA = """
            IF pg_typeof(caller) <> 'parley.caller'::regtype THEN
                    RAISE SQLSTATE 'PY100' USING MESSAGE =
                        'Parley error 40005: The schema of this function has been renamed. Start a broker on it once.';
                END IF;""";

    private SendingFunctions() {}

    /** The statement that takes the functions from PUBLIC, unless somebody has granted them to it. */
    public static String closing(Schema schema) {
        return schema.qualify(Scripts.read(CLOSING));
    }

    static String script() {
        String overloads = BODY_TYPES.stream().map(SendingFunctions::withBodyOf).collect(joining("\n"));
        return String.join(
                        "\n",
                        Scripts.read(
                                "sending/names.sql",
                                "sending/permissions.sql",
                                "sending/sizes.sql",
                                "sending/quotas.sql",
                                "sending/sides.sql",
                                "sending/functions.sql"),
                        overloads,
                        Scripts.read(CLOSING))
                .replace("{as owner}", "LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp")
                .replace("{caller is owner}", "coalesce(pg_has_role(caller, current_user, 'USAGE'), false)")
                .replace("{check schema}", CHECK_SCHEMA)
                // A function takes on the collation of its arguments, which may come from any column. This overrides
                // it.
                .replace("{caller}", "caller::name COLLATE \"default\"")
                // Reading the requests would make a serializable caller conflict with every other.
                .replace("{serializable}", "(current_setting('transaction_isolation') = 'serializable')")
                .replace("{dbo}", String.valueOf(Principal.OWNER_ID))
                .replace(
                        "{system types}",
                        MessageType.ERROR.id() + ", " + MessageType.END_DIALOG.id() + ", " + MessageType.TIMER.id())
                .replace("{group header}", RequestedPost.GROUP_HEADER)
                .replace("{largest body}", String.valueOf(Scripts.LARGEST_BODY))
                .replace("{largest envelope}", String.valueOf(Content.MAX_ENVELOPE_SIZE))
                .replace("{longest far service}", String.valueOf(ConversationEndpoint.MAX_FAR_SERVICE))
                // Java counts a character beyond the basic plane twice.
                .replaceAll(
                        "\\{length in Java of (\\w+)}",
                        "length(regexp_replace($1, '[\\\\U00010000-\\\\U0010FFFF]', '..', 'g'))");
    }

    private static String withBodyOf(String type) {
        boolean text = !type.equals("bytea");
        return Scripts.read("sending/bodies.sql")
                .replace("{type}", type)
                .replace("{bytes}", text ? "convert_to(body::text, 'UTF8')" : "body")
                .replace("{is text}", String.valueOf(text));
    }
}
