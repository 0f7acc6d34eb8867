package dev.parley.runtime.broker;

import dev.parley.engine.link.Network;
import dev.parley.engine.node.Limits;
import dev.parley.engine.vault.KeyFile;
import java.nio.charset.Charset;
import java.time.InstantSource;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/**
 * What a broker runs with, whatever its store.
 *
 * @param visiting see {@link Host#isVisiting()}
 */
public record BrokerEnvironment(
        Limits limits,
        KeyFile keyFile,
        Charset scriptEncoding,
        InstantSource clock,
        Executor threads,
        Supplier<Network> network,
        boolean visiting) {}
