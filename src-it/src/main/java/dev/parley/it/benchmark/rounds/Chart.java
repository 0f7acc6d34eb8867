package dev.parley.it.benchmark.rounds;

import jakarta.json.JsonObject;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Draws the rows of {@code benchmark.json} as bars of Parley's rate over Artemis's. */
public final class Chart {
    private static final int LEFT = 190;
    private static final int TOP = 44;
    private static final int LONGEST = 440;
    private static final int PITCH = 22;

    private Chart() {}

    public static String of(List<JsonObject> rows) {
        double unit = LONGEST
                / Math.max(1, rows.stream().mapToDouble(Chart::ratio).max().orElse(1));
        int bottom = TOP + PITCH * rows.size();
        String bars = IntStream.range(0, rows.size())
                .mapToObj(i -> bar(rows.get(i), TOP + PITCH * i, unit))
                .collect(Collectors.joining());
        return String.format(Locale.ROOT, """
                <svg xmlns="http://www.w3.org/2000/svg" width="700" height="%d" font-family="sans-serif" font-size="13" role="img">
                <title>Parley's rate as a multiple of tuned Artemis's</title>
                <rect width="100%%" height="100%%" fill="white"/>
                <text x="12" y="24" font-weight="bold">Parley's rate as a multiple of tuned Artemis's</text>
                %s<path d="M%3$.0f %4$dV%5$d" stroke="black" stroke-dasharray="3"/>
                <text x="%3$.0f" y="%6$d" text-anchor="middle">Artemis</text>
                </svg>
                """, bottom + 28, bars, LEFT + unit, TOP - 6, bottom + 2, bottom + 18);
    }

    private static String bar(JsonObject row, int top, double unit) {
        int readers = row.getInt("readers");
        double length = ratio(row) * unit;
        return String.format(
                Locale.ROOT,
                """
                <text x="%d" y="%d" text-anchor="end">%s, %d reader%s</text>
                <rect x="%d" y="%d" width="%.0f" height="16" fill="%s"/><text x="%.0f" y="%2$d">%.2f</text>
                """,
                LEFT - 8,
                top + 13,
                row.getString("scenario"),
                readers,
                readers == 1 ? "" : "s",
                LEFT,
                top,
                length,
                readers == 1 ? "#8fb8de" : "#3d7ab8",
                LEFT + Math.max(length, unit) + 6,
                ratio(row));
    }

    private static double ratio(JsonObject row) {
        return row.getJsonNumber("ratio").doubleValue();
    }
}
