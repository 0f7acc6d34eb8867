package dev.parley.engine.catalog.name;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.BrokerException;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QualifiedNameTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Orders              | [dbo].[Orders]
            sales . Orders      | [sales].[Orders]
            Shop.sales.Orders   | [sales].[Orders]
            Shop..Orders        | [dbo].[Orders]
            [a.b] . [c]]d]      | [a.b].[c]]d]
            "a""b"."[c"         | [a"b].[[c]
            order-queue         | [dbo].[order-queue]
            """)
    void readsOneToThreeParts(String text, String expected) {
        assertThat(QualifiedName.parse(text)).hasToString(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " ", "a.", ".a", "[]", "[a", "\"a", "[a]b", "a]", "[a]]", "a.b.c.d"})
    void refusesMalformedText(String text) {
        assertThatThrownBy(() -> QualifiedName.parse(text))
                .isInstanceOf(BrokerException.class)
                .hasMessageContaining("'" + text + "' is malformed");
    }

    @Property(seed = "1", tries = 200)
    void readsWhatItPrints(@ForAll @Chars({'a', '.', '[', ']', '"', ' '}) @StringLength(min = 1, max = 6) String part) {
        QualifiedName name = new QualifiedName(part, part);

        assertThat(QualifiedName.parse(name.toString())).isEqualTo(name);
    }
}
