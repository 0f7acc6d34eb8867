package dev.parley.testing.broker;

import dev.parley.engine.Engine;
import dev.parley.engine.catalog.name.Name;
import dev.parley.engine.catalog.object.Certificate;
import java.security.GeneralSecurityException;
import java.util.HexFormat;

/** Lets tests reuse a key pair, which is slow to make. */
public final class Certificates {
    private Certificates() {}

    /** Returns the clauses with which CREATE CERTIFICATE loads a copy of this broker's certificate and private key. */
    public static String loading(Engine engine, String name) {
        Certificate made =
                engine.catalogs().current().certificates().find(new Name(name)).orElseThrow();
        try {
            return "FROM BINARY = 0x%s WITH PRIVATE KEY (BINARY = 0x%s)"
                    .formatted(
                            HexFormat.of().formatHex(made.x509().getEncoded()),
                            HexFormat.of()
                                    .formatHex(engine.vault().privateKey(made).getEncoded()));
        } catch (GeneralSecurityException e) {
            throw new AssertionError(e);
        }
    }
}
