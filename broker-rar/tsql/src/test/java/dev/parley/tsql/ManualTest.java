package dev.parley.tsql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.engine.catalog.Definitions;
import dev.parley.engine.catalog.object.Service;
import dev.parley.tsql.deploy.DefinitionScript;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ManualTest {

    private static final Pattern SQL_BLOCK = Pattern.compile("```sql\n(.*?)```", Pattern.DOTALL);

    @Test
    void theExamplesRunInOrderAndApplyAlike() throws IOException {
        List<DefinitionScript> examples = SQL_BLOCK
                .matcher(Files.readString(Path.of("../../docs/reference/definitions.md"))
                        + Files.readString(Path.of("../../docs/guides/applying-definitions.md")))
                .results()
                .map(block -> Scripts.parse("manual.sql", block.group(1)))
                .toList();
        Definitions executed = Definitions.BUILT_IN;
        Definitions applied = Definitions.BUILT_IN;

        for (DefinitionScript example : examples) {
            executed = Scripts.execute(example, executed);
            applied = Scripts.apply(List.of(example), applied);
            assertThat(applied)
                    .usingRecursiveComparison()
                    .ignoringFields("declared")
                    .isEqualTo(executed);
        }

        assertThat(executed.services())
                .filteredOn(service -> !service.isBuiltIn())
                .extracting(Service::name)
                .containsExactly("//shop/Web", "//shop/Orders");
    }
}
