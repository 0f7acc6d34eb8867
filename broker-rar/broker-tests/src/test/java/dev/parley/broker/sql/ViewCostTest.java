package dev.parley.broker.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.Dialog;
import dev.parley.engine.catalog.Catalog;
import dev.parley.testing.broker.Cluster;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** What a look-up in the views for DBAs reads does not grow with the messages and dialogs of others. */
class ViewCostTest extends SqlTest {

    private static final Pattern PAGES = Pattern.compile("Shared Hit Blocks: (\\d+)\\s+Shared Read Blocks: (\\d+)");
    private static final int OTHERS = 5_000;
    private static final int MOST_PAGES = 100;

    @Test
    void lookUpsUseIndexes() {
        Dialog small = session.dialog().from("Client").to("Jobs").begin();
        small.send("DEFAULT", "wanted");
        Dialog blocked = session.dialog().from("Client").to("Nowhere").begin();
        blocked.send("DEFAULT", "waits");
        Dialog model = Cluster.client(broker, "one of many");
        broker.close();
        sql.run("CREATE TEMPORARY TABLE orders AS SELECT '" + small.handle() + "'::uuid AS dialog");
        copy(model);
        // Autovacuum does this for the tables that grow, and never for the small ones.
        sql.run("ANALYZE orders, parley.message, parley.endpoint");
        String group =
                sql.value("SELECT conversation_group_id FROM parley.queue_messages WHERE queue_name = 'JobQueue'");
        String target =
                sql.value("SELECT conversation_handle FROM parley.queue_messages WHERE queue_name = 'JobQueue'");
        List<String> lookUps = List.of(
                "service_queues",
                "queue_messages WHERE queue_name = 'JobQueue'",
                "queue_messages WHERE queue_name = 'JobQueue' LIMIT 1",
                "queue_messages WHERE queue_name = 'ServerQueue' LIMIT 1",
                "queue_messages WHERE queue_name = 'JobQueue' ORDER BY priority DESC, queuing_order",
                "queue_messages WHERE service_name = 'Jobs'",
                "queue_messages WHERE conversation_handle = '" + target + "'",
                "queue_messages JOIN parley.conversation_endpoints e USING (conversation_handle) WHERE e.conversation_group_id = '"
                        + group + "'",
                "conversation_endpoints WHERE conversation_handle = '" + target + "'",
                "conversation_endpoints WHERE conversation_group_id = '" + group + "'",
                "conversation_endpoints JOIN orders ON dialog = conversation_handle",
                "transmission_queue",
                "transmission_queue WHERE conversation_handle = '" + blocked.handle() + "'");

        assertThat(pagesRead(lookUps)).allSatisfy(this::isCheap);
    }

    private void isCheap(String lookUp, int pages) {
        assertThat(pages).as(lookUp).isLessThan(MOST_PAGES);
    }

    /** Adds dialogs like this one's target with their messages, and as many remote endpoints and plain messages. */
    private void copy(Dialog model) {
        sql.run("""
                CREATE TEMPORARY TABLE e AS SELECT e.* FROM parley.endpoint e, generate_series(1, %2$d) WHERE far_handle = '%1$s';
                CREATE TEMPORARY TABLE m AS SELECT m.* FROM parley.message m, generate_series(1, %2$d) WHERE body = 'one of many';
                UPDATE m SET handle = gen_random_uuid(), group_id = gen_random_uuid(), rank = rank + nextval('parley.arrival');
                INSERT INTO parley.message SELECT * FROM m;
                INSERT INTO parley.endpoint
                    SELECT r.* FROM m, parley.endpoint e,
                        jsonb_populate_record(e, jsonb_build_object('handle', m.handle, 'group_id', m.group_id)) r
                    WHERE e.far_handle = '%1$s';
                UPDATE e SET handle = gen_random_uuid(), far_handle = gen_random_uuid(), group_id = gen_random_uuid(), service = %3$d;
                INSERT INTO parley.endpoint SELECT * FROM e;
                UPDATE m SET handle = gen_random_uuid(), origin = '', reviewed_for = 0;
                UPDATE m SET group_id = handle WHERE rank %% 2 = 0;
                INSERT INTO parley.message SELECT * FROM m""".formatted(model.handle(), OTHERS, Catalog.REMOTE_SERVICE_ID));
    }

    private Map<String, Integer> pagesRead(List<String> lookUps) {
        Map<String, Integer> pages = new LinkedHashMap<>();
        for (String lookUp : lookUps) {
            assertThat(sql.run("SELECT * FROM parley." + lookUp)).as(lookUp).isNotEmpty();
            Matcher found =
                    PAGES.matcher(sql.value("EXPLAIN (ANALYZE, BUFFERS, FORMAT YAML) SELECT * FROM parley." + lookUp));
            assertThat(found.find()).isTrue();
            pages.put(lookUp, Integer.parseInt(found.group(1)) + Integer.parseInt(found.group(2)));
        }
        return pages;
    }
}
