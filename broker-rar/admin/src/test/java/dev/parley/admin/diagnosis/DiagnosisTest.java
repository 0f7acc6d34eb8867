package dev.parley.admin.diagnosis;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Closes the brokers that a test has opened. */
@Timeout(120)
abstract class DiagnosisTest {

    @TempDir
    Path directory;

    private final List<DiagnosedBroker> patients = new ArrayList<>();

    DiagnosedBroker open(DiagnosedBroker.On on) {
        patients.add(new DiagnosedBroker(on, directory.resolve("broker" + patients.size())));
        return patients.get(patients.size() - 1);
    }

    @AfterEach
    void close() {
        patients.forEach(DiagnosedBroker::close);
    }
}
