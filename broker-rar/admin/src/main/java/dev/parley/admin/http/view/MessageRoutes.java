package dev.parley.admin.http.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.admin.MessageContent;
import dev.parley.admin.MessageInfo;
import dev.parley.admin.http.exchange.HttpStatusException;
import dev.parley.admin.http.exchange.Request;
import dev.parley.admin.http.exchange.RequestArguments;
import dev.parley.admin.http.exchange.Response;
import dev.parley.admin.http.exchange.Role;
import dev.parley.engine.message.StoredContent;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.view.DialogMessages;
import dev.parley.engine.view.Views;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One message, named by its id or by its place, and its whole body. */
record MessageRoutes(Views views) {

    private static final Set<String> PLACE = Set.of("handle", "status", "sequence");
    private static final Set<String> ADDRESS = ApiView.plus(PLACE, "id");

    private static final ApiTable<MessageContent> BY_ID = DialogApiViews.withContent(
                    ApiTable.<MessageContent>of("size", message -> stored(message).length))
            .confidential("traceId", TraceIds::of);

    private enum Form {
        /** What a resend takes. */
        FILE,
        BYTES,
        TEXT
    }

    Response message(Request request, Role role) {
        MessageContent found = find(RequestArguments.ofQuery(request, ADDRESS));
        List<Map<String, @Nullable Object>> row = found instanceof MessageInfo placed
                ? DialogApiViews.MESSAGES.rows(List.of(placed), role)
                : BY_ID.rows(List.of(found), role);
        return Response.json(200, row.get(0));
    }

    Response body(Request request, Role role) {
        if (role != Role.ADMIN) {
            throw new HttpStatusException(403, "The read-only token gets no body. Use the admin token.");
        }
        RequestArguments given = RequestArguments.ofQuery(request, ApiView.plus(ADDRESS, "form", "length"));
        int length = given.values().number("length", Integer.MAX_VALUE, 1, Integer.MAX_VALUE);
        Form form = given.optionalChoice("form", Form.class).orElse(Form.FILE);
        MessageContent found = find(given);
        byte[] body = switch (form) {
            case FILE -> views.bodyFile(found);
            case BYTES -> stored(found);
            case TEXT -> found.text().getBytes(UTF_8);
        };
        return Response.download(body.length > length ? Arrays.copyOf(body, length) : body);
    }

    private MessageContent find(RequestArguments given) {
        Optional<UUID> id = given.id("id");
        if (id.isPresent() == PLACE.stream().anyMatch(name -> given.text(name).isPresent())) {
            throw HttpStatusException.badRequest(
                    "Name the message either by 'id', or by 'handle', 'status' and 'sequence'.");
        }
        return (id.isPresent() ? views.message(id.get()) : inPlace(given))
                .orElseThrow(() -> new HttpStatusException(
                        404, "The message is no longer there. It may have been delivered, received or repaired."));
    }

    private Optional<MessageContent> inPlace(RequestArguments given) {
        long sequence = given.requiredNumber("sequence");
        MessageBox box = DialogMessages.boxOf(given.choice("status", MessageInfo.Status.class));
        return new DialogMessages(views)
                .from(given.requiredId("handle"), box, sequence, 1).stream()
                        .filter(message -> message.sequenceNumber() == sequence)
                        .map(MessageContent.class::cast)
                        .findFirst();
    }

    /** Not a copy, as the body may be large. */
    private static byte[] stored(MessageContent message) {
        return ((StoredContent) message).message().content().body();
    }
}
