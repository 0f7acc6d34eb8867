package dev.parley.it.artemis.billing.model;

import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The payload of an ObjectMessage. It lives in the EAR's library. */
public class Invoice implements Serializable {
    private static final long serialVersionUID = 1;

    public enum Status {
        DRAFT,
        ISSUED
    }

    public record Line(String item, BigDecimal price) implements Serializable {}

    private final Status status;
    private final LocalDate due;
    private final List<Line> lines;
    private final Map<String, Instant> events;

    public Invoice(Status status, LocalDate due, List<Line> lines, Map<String, Instant> events) {
        this.status = status;
        this.due = due;
        this.lines = new ArrayList<>(lines);
        this.events = new HashMap<>(events);
    }

    @Override
    public String toString() {
        return status + " due " + due + " " + lines + " " + events;
    }
}
