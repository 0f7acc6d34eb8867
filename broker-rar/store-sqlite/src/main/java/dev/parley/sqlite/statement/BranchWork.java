package dev.parley.sqlite.statement;

import dev.parley.engine.model.TaggedValues;
import dev.parley.engine.store.BranchId;
import dev.parley.sqlite.connection.Faults;
import dev.parley.sqlite.connection.Sql;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What is stored of a prepared branch: the groups that it holds, and the writes that its commit will run. */
public record BranchWork(Set<UUID> groups, List<Write> writes) {

    /** Gives the writes for a stored step, which may be of an older format. */
    public interface StepReader {
        List<Write> read(String step, List<@Nullable Object> parameters) throws SQLException;
    }

    /** Measures the record first. A buffer that grows would need up to three times its size. */
    public byte[] encode() {
        ByteBuffer bytes = ByteBuffer.allocate(writeTo(OutputStream.nullOutputStream()));
        writeTo(new OutputStream() {
            @Override
            public void write(int one) {
                bytes.put((byte) one);
            }

            @Override
            public void write(byte[] several, int offset, int length) {
                bytes.put(several, offset, length);
            }
        });
        return bytes.array();
    }

    /** Returns the number of bytes. */
    private int writeTo(OutputStream bytes) {
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeInt(groups.size());
            for (UUID group : groups) {
                out.write(Sql.bytes(group));
            }
            for (Write write : writes) {
                out.writeUTF(write.step().name());
                out.writeByte(write.parameters().size());
                for (Object parameter : write.parameters()) {
                    TaggedValues.write(out, parameter instanceof UUID id ? Sql.bytes(id) : parameter);
                }
            }
            return out.size();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static BranchWork decode(BranchId id, byte[] bytes) throws SQLException {
        return decode(id, bytes, BranchWork::currentStep);
    }

    public static BranchWork decode(BranchId id, byte[] bytes, StepReader reader) throws SQLException {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
            Set<UUID> groups = new HashSet<>();
            for (int left = in.readInt(); left > 0; left--) {
                groups.add(new UUID(in.readLong(), in.readLong()));
            }
            List<Write> writes = new ArrayList<>();
            while (in.available() > 0) {
                String step = in.readUTF();
                List<@Nullable Object> parameters = new ArrayList<>();
                for (int left = in.readByte(); left > 0; left--) {
                    parameters.add(TaggedValues.read(in));
                }
                writes.addAll(reader.read(step, parameters));
            }
            return new BranchWork(groups, writes);
        } catch (IOException | IllegalArgumentException e) {
            throw Faults.damage("the record of prepared branch " + id + " is damaged", e);
        }
    }

    private static List<Write> currentStep(String step, List<@Nullable Object> parameters) {
        return List.of(new Write(Write.Step.valueOf(step), parameters));
    }
}
