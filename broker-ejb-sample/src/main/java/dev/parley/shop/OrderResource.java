package dev.parley.shop;

import jakarta.ejb.EJB;
import jakarta.enterprise.context.RequestScoped;
import jakarta.json.Json;
import jakarta.json.JsonException;
import jakarta.json.JsonNumber;
import jakarta.json.JsonObject;
import jakarta.json.JsonReader;
import jakarta.json.JsonString;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.Response.Status;
import java.io.StringReader;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The shop over HTTP. */
@Path("orders")
@Produces(MediaType.APPLICATION_JSON)
@RequestScoped
public class OrderResource {
    public record View(
            UUID id,
            String sku,
            int quantity,
            Order.Status status,
            @Nullable String reason) {}

    @EJB
    private OrderService orders;

    @POST
    public Response place(String body) {
        JsonObject request = parse(body);
        if (!(request.get("sku") instanceof JsonString sku) || !sku.getString().matches("\\P{Cc}{1,64}")) {
            throw refuse(Status.BAD_REQUEST, "sku must be text of 1 to 64 characters, such as BOOK");
        }
        if (!(request.get("quantity") instanceof JsonNumber quantity)
                || !quantity.toString().matches("[1-9][0-9]?|100")) {
            throw refuse(Status.BAD_REQUEST, "quantity must be a whole number from 1 to 100");
        }
        Order order = orders.place(sku.getString(), quantity.intValue());
        return Response.created(URI.create("orders/" + order.id))
                .entity(view(order))
                .build();
    }

    @GET
    @Path("{id}")
    public View find(@PathParam("id") String id) {
        return uuid(id).flatMap(orders::find)
                .map(OrderResource::view)
                .orElseThrow(() -> refuse(Status.NOT_FOUND, "There is no order " + id));
    }

    private static View view(Order order) {
        return new View(order.id, order.sku, order.quantity, order.status, order.reason);
    }

    private static JsonObject parse(String body) {
        try (JsonReader reader = Json.createReader(new StringReader(body))) {
            return reader.readObject();
        } catch (JsonException | IllegalStateException e) {
            throw refuse(
                    Status.BAD_REQUEST, "The body must be a JSON object with a sku and a quantity: " + e.getMessage());
        }
    }

    private static Optional<UUID> uuid(String text) {
        try {
            return Optional.of(UUID.fromString(text));
        } catch (IllegalArgumentException malformed) {
            return Optional.empty();
        }
    }

    private static WebApplicationException refuse(Status status, String error) {
        return new WebApplicationException(
                Response.status(status).entity(Map.of("error", error)).build());
    }
}
