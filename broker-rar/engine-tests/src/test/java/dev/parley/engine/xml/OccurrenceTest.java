package dev.parley.engine.xml;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.name.QualifiedName;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** minOccurs and maxOccurs, wherever the JDK's validator alone miscounts and however an element gets its type. */
class OccurrenceTest {

    private static final String REPEATED_GROUP =
            "<choice minOccurs='0' maxOccurs='unbounded'><element name='x'/><element name='y'/></choice>";
    private static final String TWO_A = "<sequence><element name='a' minOccurs='2' maxOccurs='2'/></sequence>";

    @Test
    void eachElementOfARecursiveTypeHasItsOwnCount() {
        FragmentCheck check = checkOf(element(
                "n", "<sequence>" + REPEATED_GROUP + "<element ref='t:n' minOccurs='0' maxOccurs='2'/></sequence>"));

        assertThat(complaint(check, "n", "<n><n/><n/></n><n><n/><n/></n>")).isEmpty();
        assertThat(complaint(check, "n", "<n/>".repeat(5)))
                .contains("Child 3 of element 'n', '{urn:t}n', exceeds a maxOccurs");
    }

    @Test
    void aWildcardIsCountedAnewInEachOccurrenceOfItsGroup() {
        FragmentCheck check = checkOf(
                element(
                        "r",
                        "<sequence minOccurs='0' maxOccurs='unbounded'><element name='a'/>"
                                + "<any namespace='##local urn:o' processContents='skip' minOccurs='2' maxOccurs='3'/></sequence>"));
        String other = "<o xmlns='urn:o'/>";

        assertThat(complaint(check, "r", "")).isEmpty();
        assertThat(complaint(check, "r", ("<a/><l xmlns=''/>" + other).repeat(2)))
                .isEmpty();
        assertThat(complaint(check, "r", ("<a/>" + other).repeat(2))).contains("Child 3");
    }

    @Test
    void aFixedCountDecidesWhichParticleAChildBelongsTo() {
        FragmentCheck check = checkOf("<group name='g'><sequence><element name='a' type='int' minOccurs='2'"
                + " maxOccurs='2'/></sequence></group>"
                + element("r", "<sequence><group ref='t:g'/><any processContents='skip'/></sequence>")
                + element(
                        "n",
                        "<sequence><group ref='t:g'/>" + REPEATED_GROUP
                                + "<element ref='t:n' minOccurs='0'/><element name='z'/></sequence>"));

        assertThat(complaint(check, "r", "<a>1</a><a>2</a><a>text</a>")).isEmpty();
        assertThat(complaint(check, "r", "<a>1</a><a>text</a><a>3</a>")).contains("'text'");
        assertThat(complaint(check, "n", "<a>1</a><a>2</a><n><a>1</a><a>2</a><z/></n><z/>"))
                .isEmpty();
        assertThat(complaint(check, "n", "<a>1</a><n><a>1</a><a>2</a><z/></n><z/>"))
                .isNotEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            <named><a/><a/></named>                                  | true
            <named><a/></named>                                      | false
            <named i:nil='true'/>                                    | true
            <named/>                                                 | false
            <named i:type='longer'><a/><a/><b/><b/></named>          | true
            <named i:type='longer'><a/><a/><b/><b/><b/></named>      | false
            <named i:type='longer'><a/><b/></named>                  | false
            <e><b/><b/><b/></e>                                      | true
            <e><b/><b/><b/><b/></e>                                  | false
            <lax><e><a/><a/></e></lax>                               | true
            <lax><unknown><e><a/></e></unknown></lax>                | false
            <lax><member><a/><a/></member></lax>                     | true
            <lax><member><a/></member></lax>                         | false
            <skip><e><a/></e></skip>                                 | true
            <plain xmlns=''><a xmlns='urn:t'/></plain>               | false
            <plain xmlns=''><a xmlns='urn:t'/><a xmlns='urn:t'/></plain> | true
            """)
    void theCountsAreThoseOfTheTypeThatAnElementHas(String content, boolean valid) {
        FragmentCheck check = checkOf("<complexType name='two'>" + TWO_A + "</complexType>"
                + "<complexType name='longer'><complexContent><extension base='t:two'><sequence>"
                + "<element name='b' maxOccurs='2'/></sequence></extension></complexContent></complexType>"
                + element("e", TWO_A) + "<element name='member' substitutionGroup='t:e'/>"
                + element(
                        "r",
                        "<choice><element name='named' type='t:two' nillable='true'/>"
                                + element("e", "<sequence><element name='b' maxOccurs='3'/></sequence>")
                                + element("lax", "<sequence><any processContents='lax'/></sequence>")
                                + element("skip", "<sequence><any processContents='skip'/></sequence>")
                                + "<element name='plain' form='unqualified'><complexType>" + TWO_A
                                + "</complexType></element>"
                                + "</choice>"));

        assertThat(complaint(check, "r", content).isEmpty()).isEqualTo(valid);
    }

    @ParameterizedTest
    @CsvSource({"substitution, base", "#all, base", "extension, longer"})
    void aSubstituteCountsAsItsHeadUnlessItIsBlocked(String block, String type) {
        String declarations = "<complexType name='base'/><complexType name='longer'><complexContent>"
                + "<extension base='t:base'/></complexContent></complexType>"
                + "<element name='h' type='t:base' block='%s'/>"
                + "<element name='m' type='t:" + type + "' substitutionGroup='t:h'/>"
                + element("r", "<sequence><element ref='t:h' minOccurs='0' maxOccurs='2'/>%s</sequence>");
        FragmentCheck open = checkOf(declarations.formatted("restriction", ""));
        FragmentCheck blocked = checkOf(declarations.formatted(block, "<element ref='t:m' maxOccurs='2'/>"));

        assertThat(complaint(open, "r", "<m/><h/>")).isEmpty();
        assertThat(complaint(open, "r", "<m/><h/><m/>")).contains("Child 3");
        assertThat(complaint(blocked, "r", "<h/><h/><m/><m/>")).isEmpty();
        assertThat(complaint(blocked, "r", "<m/><m/><m/>")).contains("Child 3");
    }

    /** The child n has the model's own type, and o is of another namespace. */
    @Test
    void randomRecursiveModelsAgreeWithTryingEveryCount() {
        Random random = new Random(Long.getLong("seed", 1));
        int valid = 0;
        int invalid = 0;
        for (int round = 0; round < Integer.getInteger("rounds", 150); round++) {
            Part model = Part.group(random, 2);
            FragmentCheck check;
            try {
                check = checkOf(element("n", model.xsd()));
            } catch (BrokerException e) {
                assertThat(e).hasMessageContaining("cos-nonambig");
                continue;
            }
            for (int body = 0; body < 30; body++) {
                List<String> words = new ArrayList<>();
                String content = content(model, random, 2, words);
                boolean expected = words.stream()
                        .allMatch(word -> model.rests(Set.of(word)).contains(""));
                assertThat(complaint(check, "n", content).isEmpty())
                        .as("%s in %s", content, model.xsd())
                        .isEqualTo(expected);
                valid += expected ? 1 : 0;
                invalid += expected ? 0 : 1;
            }
        }
        assertThat(List.of(valid, invalid)).allMatch(count -> count > 300);
    }

    private static String content(Part model, Random random, int depth, List<String> words) {
        String sample = model.sample(random);
        String word = sample.substring(0, Math.min(sample.length(), 10));
        words.add(word);
        return word.chars()
                .mapToObj(payload -> switch (payload) {
                    case 'n' ->
                        depth == 1 ? "<n i:nil='true'/>" : "<n>" + content(model, random, depth - 1, words) + "</n>";
                    case 'o' -> "<o xmlns='urn:o'/>";
                    default -> "<" + (char) payload + "/>";
                })
                .collect(Collectors.joining());
    }

    /** A letter, a sequence or a choice. A max of 4 stands for unbounded. */
    private record Part(String kind, List<Part> parts, int min, int max) {

        static Part group(Random random, int depth) {
            List<Part> parts = Stream.generate(() -> depth > 0 && random.nextInt(3) == 0
                            ? group(random, depth - 1)
                            : counted(String.valueOf("abcno".charAt(random.nextInt(5))), List.of(), random))
                    .limit(random.nextInt(12) == 0 ? 0 : 1 + random.nextInt(3))
                    .toList();
            return counted(parts.isEmpty() || random.nextBoolean() ? "sequence" : "choice", parts, random);
        }

        static Part counted(String kind, List<Part> parts, Random random) {
            int min = random.nextInt(3);
            return random.nextInt(3) == 0
                    ? new Part(kind, parts, 1, 1)
                    : new Part(kind, parts, min, random.nextInt(Math.max(min, 1), 5));
        }

        String xsd() {
            String bounds = " minOccurs='" + min + "' maxOccurs='" + (max == 4 ? "unbounded" : max) + "'";
            return switch (kind) {
                case "sequence", "choice" ->
                    parts.stream()
                            .map(Part::xsd)
                            .collect(Collectors.joining("", "<" + kind + bounds + ">", "</" + kind + ">"));
                case "n" -> "<element ref='t:n'" + bounds + "/>";
                case "o" -> "<any namespace='##other' processContents='skip'" + bounds + "/>";
                default -> "<element name='" + kind + "'" + bounds + "/>";
            };
        }

        /** What may be left of some words after this part, by trying every count. No word has over 10 letters. */
        Set<String> rests(Set<String> words) {
            Set<String> rests = new HashSet<>();
            Set<String> current = words;
            for (int count = 0; count <= (max == 4 ? 10 : max) && !current.isEmpty(); count++) {
                if (count >= min) {
                    rests.addAll(current);
                }
                current = restsAfterOne(current);
            }
            return rests;
        }

        private Set<String> restsAfterOne(Set<String> words) {
            if (kind.equals("sequence")) {
                Set<String> rests = words;
                for (Part part : parts) {
                    rests = part.rests(rests);
                }
                return rests;
            }
            Stream<String> rests = kind.equals("choice")
                    ? parts.stream().flatMap(part -> part.rests(words).stream())
                    : words.stream().filter(word -> word.startsWith(kind)).map(word -> word.substring(1));
            return rests.collect(Collectors.toSet());
        }

        /** Children that fit, but for a count that is now and then off by one. */
        String sample(Random random) {
            int count = random.nextInt(min, max + 1) + (random.nextInt(8) == 0 ? random.nextInt(-1, 2) : 0);
            return IntStream.range(0, count)
                    .mapToObj(occurrence -> switch (kind) {
                        case "sequence" ->
                            parts.stream().map(part -> part.sample(random)).collect(Collectors.joining());
                        case "choice" -> parts.get(random.nextInt(parts.size())).sample(random);
                        default -> kind;
                    })
                    .collect(Collectors.joining());
        }
    }

    private static String element(String name, String content) {
        return "<element name='" + name + "' nillable='true'><complexType>" + content + "</complexType></element>";
    }

    private static FragmentCheck checkOf(String declarations) {
        return new FragmentCheck(SchemaSet.compile(
                QualifiedName.parse("Counted"),
                "<schema xmlns='http://www.w3.org/2001/XMLSchema' targetNamespace='urn:t' xmlns:t='urn:t'"
                        + " elementFormDefault='qualified'>" + declarations + "</schema>"));
    }

    private static String complaint(FragmentCheck check, String root, String content) {
        String body = "<" + root + " xmlns='urn:t' xmlns:i='http://www.w3.org/2001/XMLSchema-instance'>" + content
                + "</" + root + ">";
        return check.check(body.getBytes(UTF_8), UTF_8)
                .map(Rejection::complaint)
                .orElse("");
    }
}
