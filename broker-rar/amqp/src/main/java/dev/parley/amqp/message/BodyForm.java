package dev.parley.amqp.message;

import static java.util.stream.Collectors.joining;

import java.util.List;

/**
 * How an AMQP sender has put its body into sections. The names and the text are a stored format.
 *
 * @param lengths of the data sections, if there are several
 */
record BodyForm(Kind kind, List<Integer> lengths) {
    enum Kind {
        NONE,
        DATA,
        VALUE,
        SEQUENCE,

        /** JMS has no type for it, so the stored body is the sections as they came. */
        ENCODED
    }

    static BodyForm of(Kind kind) {
        return new BodyForm(kind, List.of());
    }

    static BodyForm parse(String text) {
        List<String> words = List.of(text.split(" ", -1));
        return new BodyForm(
                Kind.valueOf(words.get(0)),
                words.stream().skip(1).map(Integer::valueOf).toList());
    }

    String text() {
        return kind + lengths.stream().map(length -> " " + length).collect(joining());
    }
}
