package dev.parley.broker.upgrade;

import dev.parley.engine.provider.StoreLocation;
import dev.parley.testing.fixture.NetworkedBroker;
import dev.parley.testing.fixture.StoredFormat;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.zip.GZIPOutputStream;

/** Writes the fixture of each store whose current format has none. Its argument is the resources folder of test-brokers. */
public final class FixtureMaker {

    private FixtureMaker() {}

    public static void main(String[] arguments) throws Exception {
        Path scratch = Files.createTempDirectory("parley-fixture");
        for (StoredFormat store : StoredFormat.values()) {
            Path folder = Path.of(arguments[0], store.folder(String.valueOf(store.current(scratch))));
            if (Files.notExists(folder)) {
                make(store, scratch, folder);
            }
        }
    }

    private static void make(StoredFormat store, Path scratch, Path folder) throws Exception {
        StoreLocation shopStore = store.empty(scratch);
        StoreLocation bankStore = StoredFormat.SQLITE.empty(scratch);
        try (NetworkedBroker shop = new NetworkedBroker(shopStore, scratch, Duration.ZERO);
                NetworkedBroker bank = new NetworkedBroker(bankStore, scratch, Duration.ZERO)) {
            new FixtureContents(shop, bank).fill();
        }
        write(store.save(shopStore), folder.resolve(store.shop));
        write(StoredFormat.SQLITE.save(bankStore), folder.resolve(StoredFormat.BANK));
    }

    private static void write(byte[] bytes, Path file) throws IOException {
        Files.createDirectories(file.getParent());
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
            out.write(bytes);
        }
    }
}
