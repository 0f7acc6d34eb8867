package dev.parley.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Checks the links of every Markdown file in the repository, and the pages that its source names. */
class ManualLinksTest {
    private static final Path ROOT = Path.of("../..").toAbsolutePath().normalize();
    private static final Path DOCS = ROOT.resolve("docs");

    private static final Pattern RELATIVE_LINK = Pattern.compile("]\\((?![a-z]+:)([^)\\s]+)\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)");
    private static final Pattern TEST_CLASS = Pattern.compile("`([A-Z]\\w+(Test|IT|Contract))`");
    private static final Pattern PAGE_IN_SOURCE = Pattern.compile("\\b(docs/[\\w/-]+\\.md(#[\\w-]+)?)");

    @Test
    void everyRelativeLinkLeadsToAFileOrAHeading() throws IOException {
        List<Link> links = new ArrayList<>();
        for (Path page : files(ROOT, "md")) {
            links.addAll(linksOf(page));
        }

        assertThat(links).isNotEmpty();
        assertThat(broken(links)).isEmpty();
    }

    @Test
    void everyPageThatTheSourceNamesExists() throws IOException {
        List<Link> links = new ArrayList<>();
        for (Path source : files(ROOT, "java|xml|sql|js|html|properties")) {
            for (String target : find(PAGE_IN_SOURCE, Files.readString(source, ISO_8859_1))) {
                links.add(Link.of(source, ROOT, target));
            }
        }

        assertThat(links).isNotEmpty();
        assertThat(broken(links)).isEmpty();
    }

    @Test
    void theIndexListsEveryPage() throws IOException {
        Path index = DOCS.resolve("README.md");
        List<Path> unlisted = files(DOCS, "md");

        unlisted.removeAll(linksOf(index).stream().map(Link::file).toList());

        assertThat(unlisted).containsExactly(index);
    }

    @Test
    void everyTestClassThatThePageOnTestsNamesExists() throws IOException {
        List<String> unknown = new ArrayList<>(find(TEST_CLASS, prose(DOCS.resolve("internals/tests.md"))));
        assertThat(unknown).isNotEmpty();

        for (Path source : files(ROOT, "java")) {
            unknown.removeIf(name -> source.endsWith(name + ".java"));
        }

        assertThat(unknown).isEmpty();
    }

    private record Link(Path source, Path file, String anchor) {
        static Link of(Path source, Path base, String target) {
            String[] parts = target.split("#", 2);
            Path file = parts[0].isEmpty() ? source : base.resolve(parts[0]).normalize();
            return new Link(source, file, parts.length == 2 ? parts[1] : "");
        }
    }

    private static List<Link> linksOf(Path page) throws IOException {
        return find(RELATIVE_LINK, prose(page).replaceAll("`[^`]*`", "")).stream()
                .map(target -> Link.of(page, page.resolveSibling("."), target))
                .toList();
    }

    private static List<Link> broken(List<Link> links) throws IOException {
        List<Link> broken = new ArrayList<>();
        for (Link link : links) {
            if (!Files.exists(link.file())
                    || (!link.anchor().isEmpty() && !anchors(link.file()).contains(link.anchor()))) {
                broken.add(link);
            }
        }
        return broken;
    }

    /** As GitHub makes them: the heading in lower case, without punctuation, and with hyphens for spaces. */
    private static List<String> anchors(Path page) throws IOException {
        return find(HEADING, prose(page)).stream()
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    private static String prose(Path page) throws IOException {
        return Files.readString(page).replaceAll("(?s)```.*?```", "");
    }

    private static List<String> find(Pattern pattern, String text) {
        return pattern.matcher(text).results().map(match -> match.group(1)).toList();
    }

    /** Does not enter build output, which other tests are changing and which holds WildFly's own files. */
    private static List<Path> files(Path directory, String extensions) throws IOException {
        List<Path> found = new ArrayList<>();
        try (Stream<Path> entries = Files.list(directory)) {
            for (Path entry : entries.toList()) {
                String name = entry.getFileName().toString();
                if (Files.isDirectory(entry) && !name.equals("target") && !name.startsWith(".")) {
                    found.addAll(files(entry, extensions));
                } else if (name.matches(".+\\.(" + extensions + ")")) {
                    found.add(entry);
                }
            }
        }
        return found;
    }
}
