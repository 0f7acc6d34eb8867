package dev.parley.engine.remote.outbound;

import dev.parley.DialogError;
import dev.parley.engine.catalog.Router;
import dev.parley.engine.model.Message;
import dev.parley.engine.remote.endpoint.RemoteEndpoint;
import dev.parley.engine.remote.endpoint.RemoteState;
import dev.parley.engine.remote.security.BlockedException;
import dev.parley.engine.remote.security.DialogCertificates;
import dev.parley.engine.remote.security.DialogSecurity;
import dev.parley.engine.remote.wire.DialogCipher;
import dev.parley.engine.remote.wire.Digest;
import dev.parley.engine.remote.wire.Fragment;
import dev.parley.engine.remote.wire.Payload;
import dev.parley.engine.remote.wire.Position;
import dev.parley.engine.remote.wire.RoutingHeader;
import dev.parley.engine.remote.wire.Segment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes the segments of one dialog. What is missing for its security is thrown as a {@link BlockedException}. */
public final class SegmentBuilder {
    private final RemoteEndpoint remote;
    private final RoutingHeader routing;
    private final @Nullable DialogCipher cipher;
    private final byte[] credentials;
    private final long now;

    /**
     * {@code earlier} are the credentials of the dialog's previous segments. They are reused, as they are expensive to
     * make.
     */
    SegmentBuilder(
            DialogSecurity security, Router router, RemoteEndpoint remote, @Nullable String toBroker, byte[] earlier) {
        this.remote = remote;
        now = router.now();
        RemoteState state = remote.state();

        routing = new RoutingHeader(
                remote.terms().conversation(),
                remote.isAtInitiator(),
                state.farService,
                toBroker,
                remote.terms().farService(),
                router.ownInstance());
        DialogCertificates certificates = security.certificates();
        if (state.sealed && !state.opened) {
            // The binding is checked before the key. Many brokers lack both, and the missing binding is the more useful
            // error.
            certificates.binding(state.farService);
        }
        cipher = security.cipherOf(remote);
        if (cipher == null || !remote.isAtInitiator() || (state.opened && state.attempts == 0)) {
            credentials = Segment.NO_CREDENTIALS;
        } else {
            credentials = earlier.length > 0 ? earlier : introduction(certificates, cipher);
        }
    }

    byte[] credentials() {
        return credentials;
    }

    Digest digestAfter(Digest before, Message message) {
        return before.after(message, cipher);
    }

    /** Asks for an answer, and carries no message. */
    Segment probe() {
        return carrying(List.of(), List.of());
    }

    Segment carrying(List<Fragment> fragments, List<Digest> digests) {
        return segment(Payload.Purpose.MESSAGES, fragments, digests, null);
    }

    Segment carrying(DialogError error) {
        return segment(Payload.Purpose.ERROR, List.of(), List.of(), error);
    }

    // The credentials for the target. A retry carries them too, so that a target that has lost the dialog can encrypt
    // its answer.
    private byte[] introduction(DialogCertificates certificates, DialogCipher key) {
        try {
            return certificates
                    .introduce(routing, remote.state().ownService, key)
                    .encode();
        } catch (BlockedException e) {
            if (remote.state().opened) {
                return Segment.NO_CREDENTIALS;
            }
            throw e;
        }
    }

    private Segment segment(
            Payload.Purpose purpose, List<Fragment> fragments, List<Digest> digests, @Nullable DialogError error) {
        RemoteState state = remote.state();
        Payload.Receipt receipt = new Payload.Receipt(
                new Position(remote.stored(), 0),
                state.farClosed,
                remote.acknowledged().sequence());
        Payload.Opening opening = state.opened
                ? null
                : new Payload.Opening(state.contract, remote.terms().expiresAt());
        Payload payload =
                new Payload(purpose, receipt, opening, fragments, error, remote.extension(digests, error != null));
        return Segment.of(routing, now, payload, cipher, credentials);
    }
}
