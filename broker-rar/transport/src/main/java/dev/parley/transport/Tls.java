package dev.parley.transport;

import dev.parley.BrokerException;
import dev.parley.engine.link.Network;
import io.netty.handler.ssl.SslHandler;
import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.util.concurrent.Executor;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509ExtendedTrustManager;

/** TLS 1.3 in which each end proves that it holds its certificate's key. The peer policy decides whom to trust. */
final class Tls {

    private final SSLContext context;

    Tls(Network.Identity identity) {
        try {
            // The key store never leaves memory, so its password protects nothing.
            char[] password = "parley".toCharArray();
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(null, null);
            store.setKeyEntry("endpoint", identity.key(), password, new Certificate[] {identity.certificate()});
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(store, password);
            context = SSLContext.getInstance("TLSv1.3");
            context.init(keys.getKeyManagers(), new TrustManager[] {new AcceptAnyCertificate()}, null);
            // No session is resumed, so none is worth keeping.
            context.getServerSessionContext().setSessionCacheSize(1);
            context.getClientSessionContext().setSessionCacheSize(1);
        } catch (GeneralSecurityException | IOException e) {
            throw new BrokerException(
                    BrokerException.CONFIGURATION,
                    "The certificate " + identity + " cannot be used for TLS: " + SocketErrors.words(e)
                            + ". Give the endpoint another.",
                    e);
        }
    }

    SslHandler handler(boolean accepted, Executor handshakes) {
        SSLEngine engine = context.createSSLEngine();
        engine.setUseClientMode(!accepted);
        engine.setNeedClientAuth(true);
        engine.setEnabledProtocols(new String[] {"TLSv1.3"});
        SslHandler handler = new SslHandler(engine, handshakes);
        // The login has a deadline of its own.
        handler.setHandshakeTimeoutMillis(0);
        return handler;
    }

    /**
     * Lets the handshake finish with any certificate, because a TLS alert cannot say why one is refused.
     * {@link PeerConnection} then asks the peer policy, before any packet is read or written.
     */
    private static final class AcceptAnyCertificate extends X509ExtendedTrustManager {
        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine) {}

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine) {}

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket) {}

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket) {}

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type) {}

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type) {}

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
