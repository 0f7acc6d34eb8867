package dev.parley.engine.message;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.BrokerException;
import dev.parley.Validation;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.Definitions;
import dev.parley.engine.catalog.edit.Draft;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.CatalogObject;
import dev.parley.engine.catalog.object.MessageType;
import dev.parley.engine.xml.Rejection;
import dev.parley.engine.xml.SchemaSet;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BodyValidationTest {

    private static final QualifiedName SHAPES = QualifiedName.parse("Shapes");
    private static final String SCHEMAS = """
            <?xml version="1.0" encoding="utf-16"?>
            <xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns:t="urn:types" targetNamespace="urn:shop">
              <xs:import namespace="urn:types" schemaLocation="types.xsd"/>
              <xs:element name="Order" type="t:Count"/>
            </xs:schema>
            <!-- Imported by the one above, and importing it. -->
            <schema xmlns="http://www.w3.org/2001/XMLSchema" targetNamespace="urn:types">
              <import namespace="urn:shop"/>
              <simpleType name="Count"><restriction base="positiveInteger"/></simpleType>
            </schema>
            <schema xmlns="http://www.w3.org/2001/XMLSchema" targetNamespace="urn:shop"><element name="Cancel"/></schema>
            <schema xmlns="http://www.w3.org/2001/XMLSchema">
              <import namespace="http://www.w3.org/XML/1998/namespace"/>
              <element name="Note"><complexType><attribute ref="xml:lang"/></complexType></element>
            </schema>
            """;

    private final BodyValidation validation = new BodyValidation();
    private Catalog catalog = catalogWith(SCHEMAS);

    @Test
    void onlyASchemaDemandsABody() {
        for (Validation kind : List.of(Validation.NONE, Validation.EMPTY, Validation.WELL_FORMED_XML)) {
            assertThat(check(kind, "")).isEmpty();
        }
        assertThat(check(Validation.VALID_XML, "").map(Rejection::errorNumber)).contains(9616);
    }

    @Test
    void noneTakesAnyBodyAndEmptyTakesNone() {
        assertThat(check(Validation.NONE, "<")).isEmpty();
        assertThat(check(Validation.EMPTY, " ").map(Rejection::errorNumber)).contains(8430);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void fragmentsPassInEachEncoding(String charset) {
        for (String start :
                List.of("", "\uFEFF", "\n", "<?xml version='1.0' encoding='utf-16'?>", "\uFEFF<?xml version='1.0'?>")) {
            byte[] body = (start + "<é>注文</é> <!-- and --> <b/>\n").getBytes(Charset.forName(charset));
            assertThat(validation.check(catalog, type(Validation.WELL_FORMED_XML), body, null))
                    .as(start)
                    .isEmpty();
        }
    }

    @Test
    void aDeclaredEncodingCountsForBytesOnly() {
        String xml = "<?xml version='1.0' encoding='ISO-8859-1'?><é/>";
        MessageType type = type(Validation.WELL_FORMED_XML);

        assertThat(validation.check(catalog, type, xml.getBytes(StandardCharsets.ISO_8859_1), null))
                .isEmpty();
        assertThat(validation.check(catalog, type, xml.getBytes(UTF_8), UTF_8)).isEmpty();
        assertThat(validation.check(catalog, type, "<é/>".getBytes(StandardCharsets.ISO_8859_1), null))
                .contains(new Rejection(9615, "The bytes are not legal UTF-8."));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            <a><b></a>                                  | Line 1, column 9:
            <a>                                         | "a"
            <a/></b>                                    | An end tag has no start tag.
            plain words                                 | text outside any element
            <!-- only -->                               | There is no element.
            <p:a/>                                      | "p"
            <a>&nbsp;</a>                               | "nbsp"
            <a/></parley-fragment><parley-fragment>     | Line 1
            <!DOCTYPE a [<!ENTITY e "x">]><a>&e;</a>    | A DOCTYPE is not allowed.
            """)
    void malformedXmlIsRejectedAndSpoilsNoLaterCheck(String body, String complaint) {
        for (Validation kind : List.of(Validation.WELL_FORMED_XML, Validation.VALID_XML)) {
            Rejection rejection = check(kind, body).orElseThrow();

            assertThat(rejection.errorNumber()).isEqualTo(9615);
            assertThat(rejection.complaint()).contains(complaint);
            assertThat(check(kind, "<Note/>")).isEmpty();
        }
    }

    @Test
    void depthIsBoundedButSizeIsNot() {
        assertThat(check(Validation.WELL_FORMED_XML, "<a>".repeat(128) + "</a>".repeat(128)))
                .isEmpty();
        assertThat(check(Validation.WELL_FORMED_XML, "<a>".repeat(129) + "</a>".repeat(129))
                        .orElseThrow()
                        .complaint())
                .contains("more than 128 deep");
        assertThat(check(Validation.WELL_FORMED_XML, "<a>" + "&amp;".repeat(300_000) + "</a>"))
                .isEmpty();
    }

    @Test
    void eachElementMaySatisfyAnySchemaOfTheCollection() {
        assertThat(check(
                        Validation.VALID_XML,
                        "<Order xmlns='urn:shop'>2</Order><s:Cancel xmlns:s='urn:shop'/><Note xml:lang='en'/>"))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"<Order xmlns='urn:shop'>0</Order>", "<Order>1</Order>", "<Note/><Note><a/></Note>"})
    void aViolationIsRejectedAndSpoilsNoLaterCheck(String body) {
        assertThat(check(Validation.VALID_XML, body).map(Rejection::errorNumber))
                .contains(9616);
        assertThat(check(Validation.VALID_XML, "<Note/>")).isEmpty();
    }

    @Test
    void aBodyCannotBringItsOwnSchema(@TempDir Path folder) throws IOException {
        Path own = Files.writeString(
                folder.resolve("own.xsd"),
                "<schema xmlns='http://www.w3.org/2001/XMLSchema' targetNamespace='urn:own'><element name='a'/></schema>");
        String body =
                "<a xmlns='urn:own' xmlns:i='http://www.w3.org/2001/XMLSchema-instance' i:schemaLocation='urn:own "
                        + own.toUri() + "'/>";

        assertThat(check(Validation.VALID_XML, body).map(Rejection::errorNumber))
                .contains(9616);
    }

    @Test
    void aChangedCollectionCountsAtOnce() {
        assertThat(check(Validation.VALID_XML, "<Memo/>")).isPresent();

        catalog = catalogWith(SCHEMAS.replace("Note", "Memo"));

        assertThat(check(Validation.VALID_XML, "<Memo/>")).isEmpty();
    }

    @Test
    void threadsDoNotDisturbEachOther() {
        assertThat(IntStream.range(0, 2000)
                        .parallel()
                        .filter(i -> check(Validation.VALID_XML, "<Order xmlns='urn:shop'>" + i % 2 + "</Order>")
                                        .isEmpty()
                                != (i % 2 == 1)))
                .isEmpty();
    }

    @Test
    void anUnsoundCollectionIsRefusedWithTheCause() {
        Map.of(
                        "",
                        "no xs:schema element",
                        "<a>",
                        "not well-formed",
                        SCHEMAS.replace("t:Count", "t:Missing"),
                        "t:Missing",
                        SCHEMAS.replace("Cancel", "Order"),
                        "Order",
                        SCHEMAS.replace("xs:import namespace=\"urn:types\"", "xs:include"),
                        "xs:include is not supported")
                .forEach((source, cause) -> assertThatThrownBy(() -> SchemaSet.compile(SHAPES, source))
                        .isInstanceOf(BrokerException.class)
                        .hasMessageContainingAll("[dbo].[Shapes]", cause));
    }

    private Optional<Rejection> check(Validation kind, String body) {
        return validation.check(catalog, type(kind), body.getBytes(UTF_8), UTF_8);
    }

    private static MessageType type(Validation kind) {
        return new MessageType(70000, "type", kind, kind == Validation.VALID_XML ? CatalogObject.FIRST_USER_ID : null);
    }

    private static Catalog catalogWith(String schemas) {
        Draft draft = new Draft(Definitions.BUILT_IN);
        draft.createSchemaCollection(SHAPES, schemas);
        return new Catalog(1, draft.finish(Map.of()));
    }
}
