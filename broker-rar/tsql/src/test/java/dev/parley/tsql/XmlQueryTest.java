package dev.parley.tsql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class XmlQueryTest extends TestSession {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        SELECT 7 [@id], 'A' [Item/Sku], 2 [Item/Count] FOR XML PATH('o')  | <o id="7"><Item><Sku>A</Sku><Count>2</Count></Item></o>
        SELECT 1 [a/@n], '<' [a], 2 [a/b/text()] FOR XML PATH             | <row><a n="1">&lt;<b>2</b></a></row>
        SELECT 1 [a/b], 2 c, 3 [a/b], NULL, 4 [a/b] FOR XML PATH('')      | <a><b>1</b></a><c>2</c><a><b>3</b></a><a><b>4</b></a>
        SELECT NULL [a/b], 1 [c/d], NULL [c/e], 2 [c/f] FOR XML PATH('')  | <c><d>1</d><f>2</f></c>
        SELECT n [a/b] FROM (VALUES (1), (2)) t(n) FOR XML PATH(''), ROOT | <root><a><b>1</b></a><a><b>2</b></a></root>
        SELECT 1 a, 2 a FOR XML RAW, ELEMENTS                             | <row><a>1</a><a>2</a></row>
        SELECT 1 [a/b] WHERE 1 = 0 FOR XML PATH, ROOT                     | NULL
        WITH XMLNAMESPACES ('urn:p' AS p) SELECT 1 [@p:n], 2 [p:a/b] FOR XML PATH | <row xmlns:p="urn:p" p:n="1"><p:a><b>2</b></p:a></row>
        WITH XMLNAMESPACES (DEFAULT 'urn:d'), t AS (SELECT 1 n) SELECT n FROM t FOR XML RAW, ROOT | <root xmlns="urn:d"><row n="1"/></root>
        """)
    void forXmlFollowsPathsAndNamespaces(String query, String xml) {
        assertThat(run(query)).containsExactly(xml);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[a//b] FOR XML PATH",
                "[a/] FOR XML PATH",
                "[@a/b] FOR XML PATH",
                "[p:a] FOR XML PATH",
                "[a/b] FOR XML RAW"
            })
    void aNameThatIsNoPathIsRefused(String rest) {
        fails(40100, "SELECT 1 " + rest);
    }

    @Test
    void aPathIsNoDeeperThanXmlMayBe() {
        fails(6335, "SELECT 1 AS '" + "a/".repeat(10_000) + "a' FOR XML PATH");
    }

    @Test
    void theXmlMethodsUseTheNamespacesOfTheirStatementOnly() {
        assertThat(run("""
        DECLARE @x XML = '<Error xmlns="urn:e"><Code>50</Code></Error>', @code INT;
        WITH XMLNAMESPACES ('urn:other' AS o, 'urn:e' AS e) SELECT @code = @x.value('(/e:Error/e:Code)[1]', 'int');
        WITH XMLNAMESPACES (DEFAULT 'urn:e') SELECT @code, (SELECT @x.exist('/Error/Code'));
        WITH XMLNAMESPACES ('urn:other' AS e) SELECT @x.exist('declare namespace e="urn:e"; /e:Error');
        SELECT @x.exist('/Error')""")).containsExactly("50|1", "1", "0");
        fails(102, "WITH XMLNAMESPACES ('urn:a' AS p, 'urn:b' AS p) SELECT 1");
    }
}
