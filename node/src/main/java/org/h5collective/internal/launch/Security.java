package org.h5collective.internal.launch;

import com.typesafe.config.Config;
import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.h5collective.internal.protocol.Settings;
import org.h5collective.model.H5Exception;
import org.jspecify.annotations.Nullable;

/**
 * Who may reach a node. On loopback, this host; anywhere else, only those who hold a certificate that the trust store
 * accepts, unless the user declares the network trusted.
 */
record Security(@Nullable SSLContext tls, boolean trusted, Map<String, Object> akka) {
    /** Reads the {@code h5collective} section. */
    static Security of(Config config) {
        boolean trusted = config.getBoolean("trusted-network");
        String keys = config.getString("tls.key-store");
        if (keys.isEmpty()) {
            return new Security(null, trusted, Map.of());
        }
        String trust = config.getString("tls.trust-store").isEmpty() ? keys : config.getString("tls.trust-store");
        String password = config.getString("tls.password");
        try {
            KeyManagerFactory own = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            own.init(KeyStore.getInstance(new File(keys), password.toCharArray()), password.toCharArray());
            TrustManagerFactory others = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            others.init(KeyStore.getInstance(new File(trust), password.toCharArray()));
            SSLContext tls = SSLContext.getInstance("TLSv1.3");
            tls.init(own.getKeyManagers(), others.getTrustManagers(), null);
            return new Security(
                    tls,
                    trusted,
                    Map.of(
                            "transport",
                            "tls-tcp",
                            "ssl.config-ssl-engine",
                            Map.of(
                                    "key-store",
                                    keys,
                                    "trust-store",
                                    trust,
                                    "key-store-password",
                                    password,
                                    "key-password",
                                    password,
                                    "trust-store-password",
                                    password)));
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw new H5Exception("cannot use the key store " + keys + ": " + e.getMessage(), e);
        }
    }

    /** The address to bind, if it is safe to. */
    InetSocketAddress bind(String host, int port) {
        InetSocketAddress address = new InetSocketAddress(host, (int) Settings.within("port", port, 0, 65_535));
        if (address.isUnresolved()) {
            throw new H5Exception("the host name " + host + " is unknown");
        }
        if (!address.getAddress().isLoopbackAddress() && tls == null && !trusted) {
            throw new H5Exception(
                    "listening on " + host
                            + " needs mutual TLS (--tls, h5collective.tls.key-store), unless the network is trusted (--trusted-network, h5collective.trusted-network)");
        }
        return address;
    }
}
