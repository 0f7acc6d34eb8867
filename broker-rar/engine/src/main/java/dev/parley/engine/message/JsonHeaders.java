package dev.parley.engine.message;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.parley.BrokerException;
import dev.parley.engine.error.ArgumentChecks;
import dev.parley.engine.model.Content;
import java.io.IOException;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.Map;

/** Reads the headers that SQL gives as a JSON object. */
public final class JsonHeaders {

    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNameLength(Content.MAX_ENVELOPE_SIZE)
                    .build())
            .build();

    private JsonHeaders() {}

    /**
     * A whole number becomes an Integer if it fits and otherwise a Long, and any other number a Double. A null is left
     * out, as a trigger often passes a column that may be null.
     */
    public static Map<String, Object> read(String json) {
        Map<String, Object> headers = new LinkedHashMap<>();
        try (JsonParser parser = JSON.createParser(json)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw notAnObject();
            }
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                if (name.isEmpty()) {
                    throw ArgumentChecks.invalid("A header needs a name; this one is empty.");
                }
                if (parser.nextToken() != JsonToken.VALUE_NULL) {
                    headers.put(name, valueOf(name, parser));
                }
            }
            if (parser.nextToken() != null) {
                throw notAnObject();
            }
            return headers;
        } catch (IOException e) {
            throw new BrokerException(
                    BrokerException.INVALID_ARGUMENT, "The headers are not valid JSON: " + e.getMessage(), e);
        }
    }

    private static Object valueOf(String name, JsonParser parser) throws IOException {
        JsonToken token = parser.currentToken();
        if (token == JsonToken.VALUE_STRING) {
            return parser.getText();
        }
        if (token.isBoolean()) {
            return parser.getBooleanValue();
        }
        if (!token.isNumeric()) {
            throw ArgumentChecks.invalid(
                    "Header '%s' is an object or an array. Use a string, a number or a boolean.".formatted(name));
        }
        Number number = parser.getNumberValue();
        if (number instanceof BigInteger || Double.isInfinite(number.doubleValue())) {
            throw ArgumentChecks.invalid("Header '%s' is too large a number. Give it as a string.".formatted(name));
        }
        return number;
    }

    private static BrokerException notAnObject() {
        return ArgumentChecks.invalid("The headers are not a JSON object. Give one, such as {\"region\": \"north\"}.");
    }
}
