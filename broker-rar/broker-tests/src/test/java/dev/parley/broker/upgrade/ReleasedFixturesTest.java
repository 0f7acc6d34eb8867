package dev.parley.broker.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * A fixture stands for what users have stored. If one no longer opens, write a migration: never replace the fixture.
 */
class ReleasedFixturesTest {

    private static final Path FORMATS = Path.of("../test-brokers/src/main/resources/formats");

    /** As sha256sum prints them. The lines of a released format never change. */
    private static final String DIGESTS = """
            85e60a94d31e0680f44caf9e936fe65c8dbb611eb754329fbae9d4fbd29b83b9  postgres-1-edges/bank.db.gz
            3095fda498a0d2b8b66d6b667051cde67a0e85c9fa727258b4027e19dab9a7cb  postgres-1-edges/shop.sql.gz
            07e0d5ba03ddb094f7da5b0fc5773b8038f0e8d06338b13cadb3c19a6b3abff7  postgres-1-utf16/bank.db.gz
            fff36a83e7d118c6947db7f7a139c4de382d1be2c78c7dc61f2cc7369915ae22  postgres-1-utf16/shop.sql.gz
            7aa058063b4e05ecfe39bd93ee6ec7fdb6c35d2808e571c571ae8050154c46b8  postgres-1/bank.db.gz
            82d9f0e7797c00b6049282e88f1617ae107f906780e56b56e2eb95bb805ed00e  postgres-1/shop.sql.gz
            918992b6af7592736e19975a3f3651e7480dd2bc694a66526970a943a0e0f114  postgres-2/bank.db.gz
            72892a60b9210c7ac465831c4ae5474b139645303c9aee2af06df775abca8983  postgres-2/shop.sql.gz
            883f7728588358db4c6e67b83821c84740bc8e5fd92e3405635f4cf294d24356  sqlite-1-edges/bank.db.gz
            460f6b256f217bf17d9191b72a60b69c2cee35418590bb83dc8c184e85279057  sqlite-1-edges/shop.db.gz
            1614e09d4aee17f44a59b2e50bb42af6b1fb4c9f20b10e62854b471d7111d3e2  sqlite-1-utf16/bank.db.gz
            4c3650421fdf118b390576208da21b7b2c7e089baeb163c53c593018dbd4dc8a  sqlite-1-utf16/shop.db.gz
            8b89b09086b156c033f1ee4924db8c8758f9dd11cc2a0a0db6487ddd33b4e343  sqlite-1/bank.db.gz
            5b0b4458d9b2a2737f67430bc157a4cbc549eaebce95973f76001f76d3840178  sqlite-1/shop.db.gz
            049aa4103de9faa263a6cafabb1f4f8442863b00263f89e8feaa9759cda7c560  sqlite-2/bank.db.gz
            8e5f0a9c0892177e5801983aad02f0066d465a726a33f361e03cf497b3602b02  sqlite-2/shop.db.gz
            """;

    @Test
    void everyFixtureIsAsItWasReleased() throws Exception {
        List<String> found = new ArrayList<>();
        try (Stream<Path> files = Files.walk(FORMATS)) {
            for (Path file :
                    files.filter(each -> each.toString().endsWith(".gz")).toList()) {
                byte[] digest = MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(file));
                found.add("%s  %s/%s"
                        .formatted(
                                HexFormat.of().formatHex(digest),
                                file.getParent().getFileName(),
                                file.getFileName()));
            }
        }
        assertThat(found).containsExactlyInAnyOrderElementsOf(DIGESTS.lines().toList());
    }
}
