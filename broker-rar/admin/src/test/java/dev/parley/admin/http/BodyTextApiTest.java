package dev.parley.admin.http;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.Dialog;
import dev.parley.testing.broker.TextSamples;
import dev.parley.testing.broker.TextSamples.Sample;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BodyTextApiTest extends ApiTest {

    private static final String MESSAGES = "/api/v1/views/messages?queue=InventoryQueue&size=100&bodies=true";

    @Test
    void textIsShownAsItWasSent() {
        Dialog dialog = shop.reserve(TextSamples.WORDS.toArray(String[]::new));
        List<Sample> samples = TextSamples.inTsql();
        TextSamples.run(
                shop.broker.engine(),
                samples.stream()
                        .map(sample -> "SEND ON CONVERSATION '%s' MESSAGE TYPE [//shop/Reserve] (%s);"
                                .formatted(dialog.handle(), sample.expression()))
                        .collect(joining("\n")));

        assertThat(admin.get(MESSAGES).list("rows"))
                .extracting("body.text")
                .isEqualTo(Stream.concat(
                                TextSamples.WORDS.stream(), samples.stream().map(Sample::text))
                        .toList());
    }

    @Test
    void aLongTextIsCutBetweenCharacters() {
        shop.reserve("x".repeat(16_383) + "😀");

        assertThat(admin.get(MESSAGES).list("rows")).extracting("body.text").containsExactly("x".repeat(16_383));
    }

    @Test
    void theStartOfALargeTextIsShownWhereverItsBytesAreCut() {
        List<String> texts = Stream.of("", "x", "xx", "xxx")
                .map(start -> start + "€😀".repeat(30_000))
                .toList();
        shop.reserve(texts.toArray(String[]::new));

        assertThat(admin.get(MESSAGES).list("rows"))
                .extracting("body.text", String.class)
                .zipSatisfy(texts, (shown, sent) -> {
                    assertThat(shown).hasSizeBetween(16_383, 16_384);
                    assertThat(sent).startsWith(shown);
                });
    }
}
