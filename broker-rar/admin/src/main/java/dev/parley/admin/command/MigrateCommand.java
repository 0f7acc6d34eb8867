package dev.parley.admin.command;

import dev.parley.BrokerException;
import dev.parley.admin.terminal.Terminal;
import dev.parley.engine.provider.StoreLocation;
import dev.parley.engine.provider.StoreProviders;
import dev.parley.engine.upgrade.MigrationPlan;
import dev.parley.engine.upgrade.StoreMigration;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Brings a store to the format of this release. */
@Command(
        name = "migrate",
        description =
                "Brings a store to the format of this release, whole or not at all. A broker does the same as it starts. Older releases cannot open the store afterwards.",
        footer = {
            "%nExamples:",
            "  migrate --store data --dry-run",
            "  migrate --store 'jdbc:postgresql://db/shop?sslmode=verify-full' --user shop --sql > migration.sql"
        })
final class MigrateCommand implements Runnable, NeedsOwnProcess {

    /** What to print instead of migrating. */
    static final class Preview {
        @Option(names = "--dry-run", description = "Lists the steps and what they would wait for. Changes nothing.")
        private boolean dryRun;

        @Option(
                names = "--sql",
                description =
                        "Prints the SQL for a DBA, where Parley's PostgreSQL user may not alter tables. Changes nothing.")
        private boolean sql;
    }

    @Mixin
    private StoreOptions store = new StoreOptions();

    @ArgGroup
    private Preview preview = new Preview();

    private final Terminal terminal;

    MigrateCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        StoreLocation location = store.location();
        if (preview.sql && location instanceof StoreLocation.Url url) {
            terminal.println(StoreProviders.database().migrationSql(url));
            return;
        }
        try (StoreMigration migration = migration(location)) {
            if (preview.sql) {
                throw refusal("--sql is for PostgreSQL. The embedded store needs no DBA, so leave it out.");
            }
            MigrationPlan plan = migration.plan();
            if (plan.steps().isEmpty()) {
                terminal.println(plan.finished());
            } else if (preview.dryRun) {
                terminal.println(
                        "%s has format %d. To reach format %d:".formatted(plan.store(), plan.from(), plan.to()));
                plan.steps().forEach(step -> terminal.println("  " + step));
                plan.obstacles().forEach(obstacle -> terminal.println("It would wait for " + obstacle + "."));
            } else {
                migration.run(terminal::println);
            }
        }
    }

    private static StoreMigration migration(StoreLocation location) {
        if (location instanceof StoreLocation.Url url) {
            return StoreProviders.database().migration(url);
        }
        if (location instanceof StoreLocation.Directory directory
                && StoreProviders.embedded().isIn(directory.path())) {
            return StoreProviders.embedded().migration(directory.path());
        }
        throw refusal("There is no store in " + location.identity()
                + ". Give the directory that has parley.db, or a jdbc:postgresql URL, as --store.");
    }

    private static BrokerException refusal(String message) {
        return new BrokerException(BrokerException.CONFIGURATION, message);
    }
}
