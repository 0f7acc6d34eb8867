package dev.parley.engine.upgrade;

import dev.parley.engine.message.CharsetMigration;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.Fields;
import dev.parley.engine.model.Note;
import dev.parley.engine.model.TaggedValues;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Brings the envelopes of an older format to the current one. Bodies never change.
 *
 * @param from the format in which they were written
 */
public record Conversion(int from) {

    /** How a {@link MigrationPlan} names this work. */
    public static final String STEP = "Convert the envelopes of the stored messages. Bodies do not change.";

    /** Where a skipped message's own envelope is among the fields of its note, in format 1. */
    private static final int SKIPPED_ENVELOPE = 10;

    /** The new envelope of a message. */
    public byte[] ofMessage(Content stored) {
        return (from < 2 ? CharsetMigration.stamp(stored) : stored).envelope();
    }

    /** The new envelope of a {@link Note.Kind#SKIPPED} note. No other kind holds a message. */
    public byte[] ofSkipped(Content stored) {
        List<@Nullable Object> fields = new ArrayList<>();
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(stored.envelope()))) {
            while (in.available() > 0) {
                Object field = TaggedValues.read(in);
                fields.add(
                        fields.size() == SKIPPED_ENVELOPE && field instanceof byte[] envelope
                                ? ofMessage(new Content(stored.body(), envelope))
                                : field);
            }
        } catch (IOException damaged) {
            // Reading the note reports the damage, which need not keep the whole store closed.
            return stored.envelope();
        }
        return Fields.encode(stored.body(), fields.toArray()).envelope();
    }
}
