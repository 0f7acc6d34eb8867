package dev.parley.admin.command;

import dev.parley.admin.diagnosis.Diagnosis;
import dev.parley.admin.diagnosis.Finding;
import dev.parley.admin.option.DurationConverter;
import dev.parley.admin.option.FormatOptions;
import dev.parley.admin.terminal.JsonResultWriter;
import dev.parley.admin.terminal.Terminal;
import dev.parley.engine.inspect.BrokerInspector;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Says why messages are not moving. */
@Command(
        name = "diagnose",
        description =
                "Says what holds messages up, and what mends it. A healthy broker has no finding. The exit status is 1 if any finding is an error.",
        footer = {
            "%nExamples:",
            "  diagnose --store data",
            "  diagnose --store data --from Web --to Orders --contract Ordering"
        })
final class DiagnoseCommand implements Callable<Integer> {

    /** The options that name the two services of a dialog whose path is to be checked. */
    static final class Ends {
        @Option(
                names = "--from",
                required = true,
                paramLabel = "SERVICE",
                description = "Checks the path of a dialog from this service instead.")
        private String from = "";

        @Option(names = "--to", required = true, paramLabel = "SERVICE", description = "Its target.")
        private String to = "";

        @Option(names = "--contract", paramLabel = "NAME", description = "Its contract. Default: DEFAULT.")
        private String contract = "DEFAULT";
    }

    @Mixin
    private StoreOptions store = new StoreOptions();

    @ArgGroup(exclusive = false)
    private @Nullable Ends ends;

    @Option(
            names = "--format",
            paramLabel = "table|json",
            description = "With json, the findings are one line: an array of objects. Default: table.")
    private FormatOptions.Format format = FormatOptions.Format.TABLE;

    @Option(
            names = "--patience",
            paramLabel = "TIME",
            converter = DurationConverter.class,
            description =
                    "How long a lock, a prepared branch or a waiting message counts as normal work. Default: 30s.")
    private Duration patience = Diagnosis.PATIENCE;

    private final Terminal terminal;

    DiagnoseCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        List<Finding> findings = store.withExisting(this::examine);
        if (format == FormatOptions.Format.JSON) {
            terminal.println(findings.stream().map(DiagnoseCommand::json).collect(Collectors.joining(",", "[", "]")));
        } else if (findings.isEmpty()) {
            terminal.println("No findings.");
        } else {
            terminal.println(findings.stream().map(DiagnoseCommand::text).collect(Collectors.joining("\n\n")));
        }
        return findings.stream().anyMatch(finding -> finding.severity() == Finding.Severity.ERROR)
                ? Commands.FAILED
                : 0;
    }

    private List<Finding> examine(ManagedBroker broker) {
        BrokerInspector inspector = broker.inspector();
        if (inspector.node().latestCatalog().version() == 0) {
            terminal.err()
                    .println("Nothing is defined in " + inspector.node().storeDescription()
                            + ". Is it the right store?");
        }
        Diagnosis diagnosis = new Diagnosis(inspector, patience, !store.isHosted());
        return ends == null ? diagnosis.findings() : diagnosis.path(ends.from, ends.to, ends.contract);
    }

    private static String text(Finding finding) {
        String label = switch (finding.remedyForm()) {
            case STATEMENT -> "Remedy, in T-SQL";
            case COMMAND -> "Remedy, in a shell";

            case ADVICE -> "Remedy";
        };
        String text = "%s %s: %s\n  %s\n%s  %s: %s"
                .formatted(
                        finding.severity(),
                        finding.kind(),
                        finding.object().replace('\n', ' '),
                        finding.cause().replace('\n', ' '),
                        finding.detail().stream()
                                .flatMap(String::lines)
                                .map(line -> "    | " + line + "\n")
                                .collect(Collectors.joining()),
                        label,
                        finding.remedy());
        return Terminal.printable(text);
    }

    private static String json(Finding finding) {
        return "{\"severity\":\"%s\",\"kind\":\"%s\",\"object\":%s,\"cause\":%s,\"remedy\":%s,\"remedyForm\":\"%s\",\"detail\":%s}"
                .formatted(
                        finding.severity(),
                        finding.kind(),
                        JsonResultWriter.quoted(finding.object()),
                        JsonResultWriter.quoted(finding.cause()),
                        JsonResultWriter.quoted(finding.remedy()),
                        finding.remedyForm(),
                        finding.detail().map(JsonResultWriter::quoted).orElse("null"));
    }
}
