package dev.parley.admin.command;

import dev.parley.admin.option.ScriptOptions;
import dev.parley.admin.socket.ReadsScripts;
import dev.parley.admin.terminal.ScriptFiles;
import dev.parley.admin.terminal.Terminal;
import dev.parley.engine.catalog.Definitions;
import dev.parley.engine.vault.Vault;
import dev.parley.tsql.Script;
import dev.parley.tsql.definition.DefinitionContext;
import dev.parley.tsql.deploy.DefinitionScript;
import dev.parley.tsql.export.CatalogExport;
import dev.parley.tsql.syntax.Notice;
import dev.parley.tsql.syntax.ScriptVariables;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Loads definitions as a deployment does. */
@Command(
        name = "apply",
        description =
                "Loads the broker's definitions from scripts, whole or not at all: creates what is missing, alters what a script has changed, and drops nothing. Every other statement is passed over with a notice.",
        footer = {
            "%nExamples:",
            "  apply --store data parley.sql",
            "  apply --store data --dry-run --var Env=test DatabaseProject/"
        })
final class ApplyCommand implements Runnable, ReadsScripts {

    @Mixin
    private StoreOptions store = new StoreOptions();

    @Mixin
    private ScriptOptions scriptOptions = new ScriptOptions();

    @Option(names = "--dry-run", description = "Show the plan, and change nothing.")
    private boolean dryRun;

    @Parameters(
            paramLabel = "FILE|FOLDER",
            arity = "1..*",
            description = "A script, a folder of .sql files in any order, or - for standard input.")
    private List<String> sources = new ArrayList<>();

    private final Terminal terminal;
    private List<String> plan = List.of();

    ApplyCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public List<String> scripts() {
        return sources;
    }

    @Override
    public void run() {
        ScriptVariables values = scriptOptions.variables(terminal.environment());
        List<DefinitionScript> scripts = sources.stream()
                .flatMap(source -> source.equals(ScriptFiles.STANDARD_INPUT)
                        ? Stream.of(source)
                        : terminal.environment().scriptsUnder(source).stream())
                .distinct()
                .map(file -> read(file, values))
                .toList();
        scripts.forEach(script -> script.passedOver().forEach(terminal.err()::println));
        if (dryRun) {
            Optional<Definitions> current = store.definitions();
            if (current.isEmpty()) {
                terminal.err().println("There is no store in that directory, so the plan is for a new one.");
            }
            planned(
                    scripts,
                    current.orElse(Definitions.BUILT_IN),
                    new DefinitionContext(System.currentTimeMillis(), Vault.forRehearsal(store.keyFile())));
        } else {
            store.with(broker -> apply(broker, scripts));
        }
        plan.forEach(terminal::println);
        String changes = plan.size() + (plan.size() == 1 ? " change" : " changes");
        terminal.println(
                plan.isEmpty()
                        ? "Nothing to change."
                        : dryRun ? changes + " planned, and none made." : changes + " made.");
        List<Notice> toPort =
                scripts.stream().flatMap(script -> script.toPort().stream()).toList();
        if (!toPort.isEmpty()) {
            terminal.println("\nTo port by hand:");
            toPort.forEach(notice -> terminal.println("  " + notice));
        }
    }

    private Definitions apply(ManagedBroker broker, List<DefinitionScript> scripts) {
        Definitions applied = broker.changeDefinitions((current, context) -> planned(scripts, current, context));
        broker.finishDueWork();
        return applied;
    }

    private Definitions planned(List<DefinitionScript> scripts, Definitions current, DefinitionContext context) {
        Definitions wanted = Script.apply(scripts, current, context);
        plan = new CatalogExport(wanted, context.now()).changesSince(new CatalogExport(current, context.now()));
        return wanted;
    }

    private DefinitionScript read(String file, ScriptVariables values) {
        return file.equals(ScriptFiles.STANDARD_INPUT)
                ? Script.parse(
                        ScriptFiles.STANDARD_INPUT_NAME,
                        scriptOptions.input(terminal.environment()).stream().collect(Collectors.joining("\n")),
                        values)
                : Script.parse(file, scriptOptions.text(terminal.environment(), file), values);
    }
}
