package dev.parley.galleon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Provisions servers with the layer {@code parley} as a user would, and runs an application on each. */
@Tag("galleon")
class ProvisioningIT {
    private static final String STORE = "PARLEY_STORE";
    private static final String LOG = "PARLEY_TRANSACTION_LOG";

    @BeforeAll
    static void fillRepository() throws IOException {
        UserProject.fillRepository();
    }

    @Test
    void aFatServerKeepsItsMessages() throws IOException {
        Path target = UserProject.build("fat");

        keepsMessages(Server.provisionedIn(target), Map.of());

        assertThat(target.resolve("server/standalone/data/parley")).isNotEmptyDirectory();
        assertThat(target.resolve("server/standalone/data/tx-object-store")).isNotEmptyDirectory();
    }

    @Test
    void aThinServerKeepsItsMessages() throws IOException {
        Path target = UserProject.build("thin", "-Pthin");

        assertThat(Directories.files(target.resolve("server/modules/system/layers/base/org/jboss/as/ejb3")))
                .noneMatch(file -> file.toString().endsWith(".jar"));
        keepsMessages(Server.provisionedIn(target), Map.of());
    }

    @Test
    void aBootableJarStartsOnlyWhereItKeepsItsMessages() throws IOException {
        Path target = UserProject.build("bootable", "-Dwildfly.bootable.jar=true");
        Server jar = Server.bootableIn(target);
        String store = target.resolve("store").toString();
        String log = target.resolve("log").toString();
        Path home = target.resolve("home");

        assertThat(refusal(jar, Map.of())).contains(STORE, LOG);
        assertThat(refusal(jar, Map.of(STORE, store))).contains(LOG).doesNotContain(STORE);
        assertThat(refusal(jar, Map.of(STORE, home.resolve("store").toString(), LOG, log), "--install-dir=" + home))
                .contains(STORE)
                .doesNotContain(LOG);
        assertThat(Path.of(store)).doesNotExist();

        keepsMessages(jar, Map.of(STORE, store, LOG, log));

        // The two runs that were killed have left their directories.
        assertThat(Directories.files(target.resolve("tmp")))
                .filteredOn(file -> file.endsWith("parley.installation"))
                .hasSize(2)
                .allSatisfy(file -> assertThat(file).hasContent(Files.readString(Path.of(log, "parley.installation"))));
    }

    private static String refusal(Server jar, Map<String, String> variables, String... arguments) throws IOException {
        try (Command run = jar.launch(variables, arguments)) {
            run.awaitOutput("Parley does not start");
            assertThat(run.awaitExit()).isNotZero();
            return run.output();
        }
    }

    /** Sends to each kind of bean, stops the server, and then kills it in the middle of a two-phase commit. */
    private static void keepsMessages(Server server, Map<String, String> variables) throws IOException {
        List<String> expected = new ArrayList<>(List.of("letter", "letter", "letter", "card", "parcel"));
        try (Command run = server.launch(variables)) {
            Server.awaitBoot(run);
            server.call("send");
            awaitMailbox(server, expected);
            assertThat(server.call("oversize")).containsPattern("100,?000");
            run.stop();
            assertThat(run.output()).contains("WFLYSRV0050").doesNotContain("ERROR");
        }
        try (Command run = server.launch(variables)) {
            Server.awaitBoot(run);
            awaitMailbox(server, expected);
            var unanswered = server.request("stuck");
            run.awaitOutput("The commit is stuck.");
            assertThat(unanswered).isNotDone();
            awaitMailbox(server, expected);
        }
        try (Command run = server.launch(variables)) {
            Server.awaitBoot(run);
            expected.add("recovered");
            awaitMailbox(server, expected);
        }
    }

    private static void awaitMailbox(Server server, List<String> expected) {
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(
                        () -> assertThat(server.call("mailbox").lines()).containsExactlyInAnyOrderElementsOf(expected));
    }
}
