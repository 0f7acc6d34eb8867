package dev.parley.it.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.testing.PostgresServer;
import java.io.IOException;
import java.io.Writer;

/** PostgreSQL's own client, logged in as the manual's user. */
record Psql(PostgresServer postgres) {
    /** Fails at the script's first error. */
    void run(String script) throws IOException, InterruptedException {
        ProcessBuilder command = new ProcessBuilder(
                        "psql",
                        "--no-psqlrc",
                        "--quiet",
                        "--set=ON_ERROR_STOP=1",
                        "--host=127.0.0.1",
                        "--port=" + postgres.port(),
                        "--username=" + ManualCommands.USER,
                        "--dbname=postgres")
                .redirectErrorStream(true);
        command.environment().put("PGPASSWORD", ManualCommands.PASSWORD);
        command.environment().put("PGOPTIONS", "-c statement_timeout=90s");
        Process psql = command.start();
        try (Writer input = psql.outputWriter(UTF_8)) {
            input.write(script);
        }
        String output = new String(psql.getInputStream().readAllBytes(), UTF_8);
        assertThat(psql.waitFor()).as(output).isZero();
    }
}
