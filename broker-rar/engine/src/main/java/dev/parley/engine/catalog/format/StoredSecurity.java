package dev.parley.engine.catalog.format;

import dev.parley.engine.catalog.name.Name;
import dev.parley.engine.catalog.object.BrokerEndpoint;
import dev.parley.engine.catalog.object.Certificate;
import dev.parley.engine.catalog.object.Grant;
import dev.parley.engine.catalog.object.MasterKey;
import dev.parley.engine.catalog.object.Ownership;
import dev.parley.engine.catalog.object.Permission;
import dev.parley.engine.catalog.object.Principal;
import dev.parley.engine.catalog.object.RemoteServiceBinding;
import dev.parley.engine.catalog.object.Route;
import dev.parley.engine.catalog.object.Securable;
import dev.parley.engine.catalog.object.Topic;
import java.util.Base64;
import java.util.List;

/** How routing and security are kept in the {@link CatalogFormat}. */
final class StoredSecurity {

    static final List<StoredKind<?>> KINDS = List.of(
            new StoredKind<>("route", Route.class, StoredSecurity::store, StoredSecurity::route),
            new StoredKind<>("listener", BrokerEndpoint.class, StoredSecurity::store, StoredSecurity::endpoint),
            new StoredKind<>("binding", RemoteServiceBinding.class, StoredSecurity::store, StoredSecurity::binding),
            new StoredKind<>("certificate", Certificate.class, StoredSecurity::store, StoredSecurity::certificate),
            new StoredKind<>("masterKey", MasterKey.class, StoredSecurity::store, StoredSecurity::masterKey),
            new StoredKind<>("principal", Principal.class, StoredSecurity::store, StoredSecurity::principal),
            new StoredKind<>("topic", Topic.class, StoredSecurity::store, StoredSecurity::topic),
            new StoredKind<>("grant", Grant.class, StoredSecurity::store, StoredSecurity::grant),
            new StoredKind<>("ownership", Ownership.class, StoredSecurity::store, StoredSecurity::ownership));

    private StoredSecurity() {}

    private static void store(Route route, Attributes to) {
        to.put("name", route.name().text())
                .put("service", route.service())
                .put("instance", route.instance())
                .put("expiresAt", route.expiresAt())
                .put("address", route.address());
    }

    private static Route route(int id, Attributes from) {
        return new Route(
                id,
                name(from),
                from.optional("service"),
                from.optional("instance"),
                Long.parseLong(from.text("expiresAt")),
                from.text("address"));
    }

    private static void store(BrokerEndpoint endpoint, Attributes to) {
        to.put("name", endpoint.name().text())
                .put("state", endpoint.state())
                .put("port", endpoint.port())
                .put("ip", endpoint.ip())
                .put("certificate", endpoint.certificate())
                .put("encryption", endpoint.encryption())
                .put("forwarding", endpoint.forwarding())
                .put("forwardMegabytes", endpoint.forwardMegabytes());
    }

    private static BrokerEndpoint endpoint(int id, Attributes from) {
        return new BrokerEndpoint(
                id,
                name(from),
                from.keyword("state", BrokerEndpoint.State.class),
                from.number("port"),
                from.optional("ip"),
                from.optionalNumber("certificate"),
                from.keyword("encryption", BrokerEndpoint.Encryption.class),
                from.flag("forwarding"),
                from.number("forwardMegabytes"));
    }

    private static void store(RemoteServiceBinding binding, Attributes to) {
        to.put("name", binding.name().text())
                .put("service", binding.service())
                .put("user", binding.user())
                .put("anonymous", binding.anonymous());
    }

    private static RemoteServiceBinding binding(int id, Attributes from) {
        return new RemoteServiceBinding(
                id, name(from), from.text("service"), from.number("user"), from.flag("anonymous"));
    }

    private static void store(Certificate certificate, Attributes to) {
        to.put("name", certificate.name().text())
                .put("owner", certificate.owner())
                .put("der", Base64.getEncoder().encodeToString(certificate.der()))
                .put("active", certificate.active())
                .put("sealedKey", certificate.sealedKey())
                .put("keyNeedsPassword", certificate.keyNeedsPassword());
    }

    private static Certificate certificate(int id, Attributes from) {
        return new Certificate(
                id,
                name(from),
                from.number("owner"),
                Certificate.parse(Base64.getDecoder().decode(from.text("der"))),
                from.flag("active"),
                from.optional("sealedKey"),
                from.flag("keyNeedsPassword"));
    }

    private static void store(MasterKey key, Attributes to) {
        to.put("underKeyFile", key.underKeyFile())
                .putItems("underPasswords", key.underPasswords().stream())
                .put("secret", key.secret());
    }

    private static MasterKey masterKey(int id, Attributes from) {
        return new MasterKey(
                id, from.text("underKeyFile"), from.items("underPasswords").toList(), from.text("secret"));
    }

    private static void store(Principal principal, Attributes to) {
        to.put("kind", principal.kind())
                .put("name", principal.name().text())
                .put("login", principal.login())
                .put("passwordHash", principal.passwordHash())
                .put("disabled", principal.disabled());
    }

    private static Principal principal(int id, Attributes from) {
        return new Principal(
                id,
                from.keyword("kind", Principal.Kind.class),
                name(from),
                from.optionalNumber("login"),
                from.optional("passwordHash"),
                from.flag("disabled"));
    }

    private static void store(Topic topic, Attributes to) {
        to.put("name", topic.name());
    }

    private static Topic topic(int id, Attributes from) {
        return new Topic(id, from.text("name"));
    }

    private static void store(Grant grant, Attributes to) {
        store(grant.on(), to)
                .put("principal", grant.principal())
                .put("permission", grant.permission())
                .put("denied", grant.denied());
    }

    private static Grant grant(int id, Attributes from) {
        return new Grant(
                id,
                from.number("principal"),
                from.keyword("permission", Permission.class),
                securable(from),
                from.flag("denied"));
    }

    private static void store(Ownership ownership, Attributes to) {
        store(ownership.of(), to).put("owner", ownership.owner());
    }

    private static Ownership ownership(int id, Attributes from) {
        return new Ownership(id, securable(from), from.number("owner"));
    }

    private static Attributes store(Securable securable, Attributes to) {
        return to.put("kind", securable.kind()).put("object", securable.id());
    }

    private static Securable securable(Attributes from) {
        return new Securable(from.keyword("kind", Securable.Kind.class), from.number("object"));
    }

    private static Name name(Attributes from) {
        return new Name(from.text("name"));
    }
}
