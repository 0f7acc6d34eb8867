package dev.parley.shop;

import dev.parley.ReceivedMessage;
import jakarta.json.bind.Jsonb;
import jakarta.json.bind.JsonbBuilder;
import java.util.UUID;

/** The message types of {@code META-INF/parley.sql}, and their JSON bodies. */
public final class Messages {
    static final String RESERVE = "//shop/Reserve";
    static final String RESERVED = "//shop/Reserved";
    static final String CHARGE = "//shop/Charge";
    static final String CHARGED = "//shop/Charged";
    static final String CANCEL = "//shop/Cancel";

    public record Reserve(UUID order, String sku, int quantity) {}

    public record Reserved(int amount) {}

    public record Charge(UUID order, int amount) {}

    private static final Jsonb JSON = JsonbBuilder.create();

    private Messages() {}

    static String write(Record body) {
        return JSON.toJson(body);
    }

    static <T extends Record> T read(ReceivedMessage message, Class<T> body) {
        return JSON.fromJson(message.text(), body);
    }
}
