package dev.parley.engine.xml;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.Validation;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.Definitions;
import dev.parley.engine.catalog.edit.Draft;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.CatalogObject;
import dev.parley.engine.catalog.object.MessageType;
import dev.parley.engine.message.BodyValidation;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The limits on schemas, which must not depend on the JDK or on how it is configured. */
class SchemaSizeTest {

    private static final QualifiedName NAME = QualifiedName.parse("Large");

    /** As JDK 25 ships them, or stricter. They are set here so that an older JDK shows their effect too. */
    private static final Map<String, String> STRICT = Map.of(
            "jdk.xml.maxElementDepth", "100",
            "jdk.xml.elementAttributeLimit", "200",
            "jdk.xml.maxOccurLimit", "100",
            "jdk.xml.maxXMLNameLimit", "100",
            "jdk.xml.entityExpansionLimit", "2500",
            "jdk.xml.entityReplacementLimit", "100000",
            "jdk.xml.maxGeneralEntitySizeLimit", "100000",
            "jdk.xml.totalEntitySizeLimit", "100000");

    @BeforeEach
    void configureTheJdk() {
        STRICT.forEach(System::setProperty);
    }

    @AfterEach
    void restoreTheJdk() {
        STRICT.keySet().forEach(System::clearProperty);
    }

    @ParameterizedTest
    @ValueSource(ints = {34, Parsers.MAX_DEPTH})
    void aSchemaMayBeAsDeepAsABody(int depth) {
        String open = "<element name='e'><complexType><complexContent><restriction base='anyType'><sequence>";
        String close = "</sequence></restriction></complexContent></complexType></element>";
        FragmentCheck check = checkOf(open.repeat(depth) + close.repeat(depth));

        assertThat(complaint(check, "<e>".repeat(depth) + "</e>".repeat(depth))).isEmpty();
        assertThat(complaint(check, "<e>".repeat(depth - 1) + "</e>".repeat(depth - 1)))
                .contains("not complete");
    }

    @Test
    void longNamesAndManyAttributesAndEscapesAreTaken() {
        String name = "n".repeat(1000);
        String escapes = "&amp;".repeat(110_000);
        FragmentCheck check = checkOf("<annotation><documentation>" + escapes
                + "</documentation></annotation><element name='" + name + "'/>");
        String attributes =
                IntStream.range(0, 300).mapToObj(n -> " a" + n + "='1'").collect(Collectors.joining());

        assertThat(complaint(check, "<" + name + attributes + ">" + escapes + "</" + name + ">"))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<sequence><element name='head'/><element name='line' maxOccurs='9999'/></sequence>",
                "<sequence><element name='head'/><choice><element name='line' maxOccurs='9999'/><element name='none'/></choice></sequence>",
                "<sequence><choice maxOccurs='2'><element name='head'/><element name='note'/></choice><element name='line' maxOccurs='9999'/></sequence>"
            })
    void anElementMayOccurAsOftenAsItsSchemaSaysAndNoMore(String content) {
        FragmentCheck check = checkOf(order(content));

        assertThat(complaint(check, "<order><head/>" + "<line/>".repeat(9999) + "</order>"))
                .isEmpty();
        assertThat(complaint(check, "<order><head/>" + "<line/>".repeat(10_000) + "</order>"))
                .isNotEmpty();
    }

    @Test
    void aGroupMayRepeatWithinTheLimit() {
        FragmentCheck check = checkOf(
                order("<sequence maxOccurs='150'><element name='a'/><element name='b' minOccurs='0'/></sequence>"));

        assertThat(complaint(check, "<order>" + "<a/><b/>".repeat(150) + "</order>"))
                .isEmpty();
        assertThatThrownBy(() ->
                        checkOf(order("<sequence maxOccurs='5001'><element name='a'/><element name='b'/></sequence>")))
                .hasMessageContaining("The maxOccurs of a sequence is 5001, over the limit of 5000.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            <sequence maxOccurs='3000'><element name='a'/><element name='b' minOccurs='0'/></sequence> |      | <a/>     | 3000
            <sequence minOccurs='0'><element name='a'/><element name='b' maxOccurs='9999'/></sequence> | <a/> | <b/>     | 9999
            <sequence maxOccurs='100'><element name='a'/><element name='b' maxOccurs='99'/></sequence> |      | <a/><b/> | 100
            <sequence maxOccurs='100'><element name='a' maxOccurs='99'/></sequence>                    |      | <a/>     | 9900
            """)
    void countsTooLargeToUnrollAreEnforced(String content, String first, String repeated, int most) {
        FragmentCheck check = checkOf(order(content));
        String start = "<order>" + Objects.toString(first, "") + repeated.repeat(most);

        assertThat(complaint(check, start + "</order>")).isEmpty();
        assertThat(complaint(check, start + repeated + "</order>")).contains("exceeds a maxOccurs");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<sequence><group ref='t:many' minOccurs='3000' maxOccurs='3000'/><element name='c'/></sequence>",
                "<complexContent><extension base='t:base'><sequence><element name='c'/></sequence></extension></complexContent>"
            })
    void aTypeThatWouldFailEveryBodyIsRefusedWhenItIsDefined(String content) {
        String source = "<schema xmlns='http://www.w3.org/2001/XMLSchema' targetNamespace='urn:t' xmlns:t='urn:t'>"
                + order(content)
                + "<group name='many'><sequence><element name='c'/><element name='d' minOccurs='0'/><element name='e' maxOccurs='9'/></sequence></group>"
                + "<complexType name='base'><group ref='t:many' minOccurs='3000' maxOccurs='3000'/></complexType>"
                + "</schema>";

        assertThat(complaint(new FragmentCheck(SchemaSet.compile(NAME, source)), "<t:order xmlns:t='urn:t'/>"))
                .contains("nodes");
        assertThatThrownBy(() -> SchemaSet.requireUsable(NAME, source))
                .hasMessageContainingAll(
                        "[dbo].[Large]", "'order' has more than the limit of 5000", "Lower that count");
    }

    @Test
    void bodiesThatAreValidatedAtOnceDoNotCountEachOthersElements() {
        Draft draft = new Draft(Definitions.BUILT_IN);
        draft.createSchemaCollection(
                NAME,
                "<schema xmlns='http://www.w3.org/2001/XMLSchema'>"
                        + order("<sequence><choice maxOccurs='2'><element name='a'/><element name='b'/></choice>"
                                + "<element name='line' minOccurs='500' maxOccurs='500'/></sequence>")
                        + "</schema>");
        Catalog catalog = new Catalog(1, draft.finish(Map.of()));
        MessageType type = new MessageType(70000, "type", Validation.VALID_XML, CatalogObject.FIRST_USER_ID);
        BodyValidation validation = new BodyValidation();
        byte[] body = ("<order><a/>" + "<line/>".repeat(500) + "</order>").getBytes(UTF_8);

        List<CompletableFuture<Long>> refusals = Stream.generate(() -> CompletableFuture.supplyAsync(
                        () -> IntStream.range(0, 200)
                                .filter(round -> validation
                                        .check(catalog, type, body, UTF_8)
                                        .isPresent())
                                .count(),
                        work -> new Thread(work).start()))
                .limit(4)
                .toList();

        assertThat(refusals).map(CompletableFuture::join).containsOnly(0L);
    }

    private static String order(String content) {
        return "<element name='order'><complexType>" + content + "</complexType></element>";
    }

    private static FragmentCheck checkOf(String declarations) {
        String source = "<schema xmlns='http://www.w3.org/2001/XMLSchema'>" + declarations + "</schema>";
        SchemaSet.Compiled schema = SchemaSet.compile(NAME, source);
        SchemaSet.requireUsable(NAME, source);
        return new FragmentCheck(schema);
    }

    private static String complaint(FragmentCheck check, String body) {
        return check.check(body.getBytes(UTF_8), UTF_8)
                .map(Rejection::complaint)
                .orElse("");
    }
}
