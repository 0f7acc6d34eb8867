package dev.parley.sqlite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.engine.listing.Lookup;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.store.Store;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.testing.store.CostContract;
import dev.parley.testing.store.LockContract;
import dev.parley.testing.store.PlainMessageContract;
import dev.parley.testing.store.PrepareContract;
import dev.parley.testing.store.RowContract;
import dev.parley.testing.store.StatisticsContract;
import dev.parley.testing.store.StoreContract;
import dev.parley.testing.store.StoreSamples;
import dev.parley.testing.store.ViewContract;
import dev.parley.testing.store.ViewCostContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class SqliteContractTest {

    @TempDir
    Path directory;

    @Nested
    class Data extends StoreContract {
        @Override
        protected Store open() {
            return SqliteStore.open(directory);
        }
    }

    @Nested
    class Locks extends LockContract {
        @Override
        protected Store open() {
            return SqliteStore.open(directory);
        }
    }

    @Nested
    class Prepares extends PrepareContract {
        @Override
        protected Store open() {
            return SqliteStore.open(directory);
        }
    }

    @Nested
    class Rows extends RowContract {
        @Override
        protected Store open() {
            return SqliteStore.open(directory);
        }
    }

    @Nested
    class PlainMessages extends PlainMessageContract {
        @Override
        protected Store open() {
            return SqliteStore.open(directory);
        }
    }

    @Nested
    class Counts extends StatisticsContract {
        @Override
        protected Store open() {
            return SqliteStore.open(directory);
        }
    }

    @Nested
    class Views extends ViewContract {
        @Override
        protected Store open() {
            return SqliteStore.open(directory);
        }
    }

    @Nested
    @EnabledOnOs(OS.LINUX)
    class Cost extends CostContract {
        @Override
        protected Store open() {
            return SqliteStore.open(directory);
        }

        /** After a restart, every page has to be asked of the system. */
        @Override
        protected long pagesToClaimBeside(ConversationEndpoint held) throws IOException {
            peek(transaction -> transaction.claim(StoreSamples.anyGroup()));
            restart();
            StoreTransaction holder = holding(held);
            long before = reads();
            assertThat(endpointOf(peek(transaction -> transaction.claim(StoreSamples.anyGroup()))))
                    .isNotNull();
            long pages = reads() - before;
            holder.rollback();
            return pages;
        }

        @Override
        protected long pagesToLookUp(Lookup lookup) throws IOException {
            restart();
            long before = reads();
            lookUp(lookup);
            return reads() - before;
        }
    }

    @Nested
    @EnabledOnOs(OS.LINUX)
    class ViewCost extends ViewCostContract {
        @Override
        protected Store open() {
            return SqliteStore.open(directory);
        }

        @Override
        protected long costOfPage(int service, int size) throws IOException {
            page(service, size);
            restart();
            long before = reads();
            page(service, size);
            return reads() - before;
        }

        @Override
        protected long allowance() {
            return 25;
        }
    }

    private static long reads() throws IOException {
        return Files.readAllLines(Path.of("/proc/thread-self/io")).stream()
                .filter(line -> line.startsWith("syscr: "))
                .mapToLong(line -> Long.parseLong(line.substring("syscr: ".length())))
                .sum();
    }
}
