package dev.parley.runtime.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.engine.node.TransportSettings;
import dev.parley.engine.provider.StoreLocation;
import dev.parley.runtime.Parley;
import dev.parley.runtime.config.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {

    private static final String URL = "jdbc:postgresql://127.0.0.1/shop";

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({"UTF-8, '%s'", "UTF-8, '\uFEFF%s%n'", "UTF-16LE, '\uFEFF%s\r\n'", "UTF-8, '%s\r\n\r\n'"})
    void aPasswordFileIsReadHoweverItWasSaved(String charset, String layout) throws IOException {
        Path file = Files.write(
                directory.resolve("secret"), layout.formatted(" pässword ").getBytes(charset));

        Settings settings = Settings.resolve(Map.of("store", URL, "passwordFile", file.toString()), null);

        assertThat(((StoreLocation.Url) settings.location()).login().password()).isEqualTo(" pässword ");
        assertThat(settings.toString()).contains(URL).doesNotContain("pässword");
    }

    @ParameterizedTest
    @CsvSource({"windows-1252, pässword", "UTF-16LE, password"})
    void aPasswordFileInAnotherEncodingIsRefused(String charset, String password) throws IOException {
        Path file = Files.write(directory.resolve("secret"), password.getBytes(charset));

        assertThatThrownBy(() -> Settings.resolve(Map.of("store", URL, "passwordFile", file.toString()), null))
                .hasMessageContainingAll("'passwordFile'", file.toString(), "Save it as UTF-8");
    }

    @Test
    void settingsThatContradictEachOtherAreNamed() {
        assertThatThrownBy(() -> Settings.resolve(Map.of("store", URL, "datasource", "java:/Shop"), null))
                .hasMessageContainingAll("'datasource'", "'store'");
        assertThatThrownBy(() -> Settings.resolve(Map.of("store", URL, "password", "a", "passwordFile", "b"), null))
                .hasMessageContainingAll("'passwordFile'", "'password'");
        assertThatThrownBy(() -> Settings.resolve(Map.of("store", URL, "schema", "a\"b"), null))
                .hasMessageContaining("'schema' is 'a\"b'");
    }

    @Test
    void theSettingsForOtherBrokersAreReadAndChecked() {
        Map<String, String> given = Map.of(
                "store", URL, "retryDelay", "11", "packetLifetime", "222", "leaseTime", "333", "listenerPort", "4444");

        assertThat(Settings.resolve(given, null).limits().transport())
                .isEqualTo(new TransportSettings(11, 222, 333, 4444));
        assertThat(Settings.resolve(Map.of("store", URL), null).limits().transport())
                .isEqualTo(new TransportSettings(2000, 900_000, 10_000, 0));
        for (String setting : List.of("retryDelay", "packetLifetime", "leaseTime", "listenerPort")) {
            assertThatThrownBy(() -> Settings.resolve(Map.of("store", URL, setting, "-1"), null))
                    .hasMessageContaining("'" + setting + "' is '-1'");
        }
    }

    @Test
    void aGivenSettingOutranksItsAlternativeFromOutside() {
        System.setProperty("parley.passwordFile", "nowhere");
        System.setProperty("parley.datasource", "java:/Shop");
        try {
            StoreLocation location = Settings.resolve(Map.of("store", URL, "password", "given"), null)
                    .location();

            assertThat(((StoreLocation.Url) location).login().password()).isEqualTo("given");
        } finally {
            System.clearProperty("parley.passwordFile");
            System.clearProperty("parley.datasource");
        }
    }

    @Test
    void aUrlOfAnotherKindIsNotTakenForADirectory() {
        assertThatThrownBy(() -> Parley.open(Map.of("store", "postgres://me:hunter2@127.0.0.1/shop")))
                .hasMessageContaining("jdbc:postgresql://host:port/database")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void plainJavaIsToldThatADatasourceNeedsAServer() {
        assertThatThrownBy(() -> Parley.open(Map.of("datasource", "java:/Shop")))
                .hasMessageContaining("needs an application server");
    }

    @Test
    void anAmqpPortWithoutItsModuleIsRefusedBeforeAStoreIsMade() {
        Path store = directory.resolve("store");

        assertThatThrownBy(() -> Parley.open(Map.of("store", store.toString(), "amqpPort", "0")))
                .hasMessageContainingAll("'amqpPort'", "dev.parley:parley-amqp");
        assertThat(store).doesNotExist();
    }
}
