package dev.parley.tsql.security;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.name.DefinitionLimits;
import dev.parley.engine.catalog.name.Name;
import dev.parley.engine.catalog.object.Securable;
import dev.parley.engine.error.ErrorNumber;
import dev.parley.tsql.definition.CatalogChange;
import dev.parley.tsql.definition.Definition;
import dev.parley.tsql.definition.OptionList;
import dev.parley.tsql.definition.OwnerDefinition;
import dev.parley.tsql.syntax.ScriptPosition;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.syntax.Token;
import dev.parley.tsql.syntax.Tokens;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the statements on routes, the endpoint and remote service bindings, from the word after the noun. */
public final class RoutingParser {

    private static final String CONFIGURATION_SERVICE = "SQL/ServiceBroker/BrokerConfiguration";
    private static final String ENDPOINT_KIND = "An endpoint is AS TCP and FOR SERVICE_BROKER. Leave any other out.";
    private static final Pattern IP =
            Pattern.compile("(?:(?:25[0-5]|2[0-4]\\d|1?\\d?\\d)(?:\\.(?!$)|$)){4}|\\p{XDigit}*:[\\p{XDigit}:.]+");

    private final Tokens tokens;
    private final ScriptPosition at;
    private final boolean creates;
    private final boolean drops;
    private final OptionList options;
    private boolean windows;

    public RoutingParser(Tokens tokens, Token verb) {
        this.tokens = tokens;
        at = verb.at();
        creates = verb.isAny("CREATE");
        drops = verb.isAny("DROP");
        options = new OptionList(tokens);
    }

    public SecurityStatement route() {
        if (drops) {
            return SecurityDropParser.read(
                    tokens,
                    at,
                    Definition.Kind.ROUTE,
                    draft -> draft.routing().routes(),
                    (draft, route) -> draft.routing().dropRoute(route));
        }
        Name name = new Name(tokens.name());
        Optional<CatalogChange> owner = owner(Securable.Kind.ROUTE, name);
        tokens.expect("WITH");
        options.each(
                option -> options.put(option, () -> options.assigned(() -> routeOption(option))),
                RouteDefinition.SERVICE,
                RouteDefinition.INSTANCE,
                RouteDefinition.LIFETIME,
                RouteDefinition.ADDRESS,
                "MIRROR_ADDRESS");
        require(RouteDefinition.ADDRESS);
        return SecurityStatement.of(new RouteDefinition(at, creates, name, options.values()), owner);
    }

    public SecurityStatement binding() {
        if (drops) {
            return SecurityDropParser.read(
                    tokens,
                    at,
                    Definition.Kind.BINDING,
                    draft -> draft.routing().bindings(),
                    (draft, binding) -> draft.routing().dropBinding(binding));
        }
        Name name = new Name(tokens.name());
        Optional<CatalogChange> owner = owner(Securable.Kind.REMOTE_SERVICE_BINDING, name);
        if (creates) {
            tokens.expect(BindingDefinition.SERVICE);
            options.put(
                    BindingDefinition.SERVICE,
                    () -> tokens.at().get(() -> DefinitionLimits.farService(service(tokens.string()))));
        }
        tokens.expect("WITH");
        options.each(
                option -> options.put(
                        option,
                        () -> option.equals(BindingDefinition.USER) ? options.assigned(tokens::name) : options.onOff()),
                BindingDefinition.USER,
                BindingDefinition.ANONYMOUS);
        require(BindingDefinition.USER);
        return SecurityStatement.of(new BindingDefinition(at, creates, name, options.values()), owner);
    }

    public SecurityStatement endpoint() {
        if (drops) {
            return SecurityDropParser.read(
                    tokens,
                    at,
                    Definition.Kind.ENDPOINT,
                    draft -> draft.routing().endpoints(),
                    (draft, listener) -> draft.routing().dropEndpoint(listener));
        }
        Name name = new Name(tokens.name());
        Optional<CatalogChange> owner = OwnerDefinition.clause(tokens, Securable.Kind.ENDPOINT, name.text());
        if (tokens.take(EndpointDefinition.STATE)) {
            endpointOption(EndpointDefinition.STATE);
        }
        Unsupported.refuse(tokens, "AS HTTP", ENDPOINT_KIND);
        if (tokens.take("AS TCP")) {
            options.clause(this::endpointOption, EndpointDefinition.PORT, EndpointDefinition.IP);
        }
        if (creates || tokens.is("FOR")) {
            payload();
        }
        require(EndpointDefinition.PORT);
        Map<String, String> values = new HashMap<>(options.values());
        // Windows is SQL Server's default. ENCRYPTION = DISABLED alone is how Parley's scripts ask for no
        // authentication.
        if (creates
                && !values.containsKey(EndpointDefinition.CERTIFICATE)
                && !EndpointDefinition.disablesEncryption(values)) {
            windows = true;
            values.put(EndpointDefinition.CERTIFICATE, KeyFileCertificate.NAME.text());
        }
        if (windows) {
            // SQL Server authenticates also with encryption disabled. Parley would then let anyone in.
            values.put(EndpointDefinition.ENCRYPTION, "REQUIRED");
        }
        return SecurityStatement.of(new EndpointDefinition(at, creates, name, Map.copyOf(values), windows), owner);
    }

    private void payload() {
        tokens.expect("FOR");
        Stream.of("DATABASE_MIRRORING", "DATA_MIRRORING", "SOAP", "TSQL")
                .forEach(other -> Unsupported.refuse(tokens, other, ENDPOINT_KIND));
        tokens.expect("SERVICE_BROKER");
        if (!tokens.take("( )") && tokens.is("(")) {
            options.clause(
                    this::endpointOption,
                    EndpointDefinition.CERTIFICATE,
                    EndpointDefinition.ENCRYPTION,
                    EndpointDefinition.FORWARDING,
                    EndpointDefinition.FORWARD_SIZE);
        }
    }

    private String routeOption(String option) {
        if (option.equals("MIRROR_ADDRESS")) {
            throw Unsupported.error(
                    tokens.peek(-2).at(),
                    option,
                    "For a broker on several nodes, give one address that reaches a live node.");
        }
        if (option.equals(RouteDefinition.LIFETIME)) {
            return positive(option, SqlErrorNumber.BAD_ROUTE_LIFETIME);
        }
        String value = tokens.string();
        if (value.isEmpty()) {
            throw new BrokerException(ErrorNumber.ROUTE_VALUE_EMPTY, option + " is empty. Give a value.");
        }
        return option.equals(RouteDefinition.SERVICE) ? service(value) : value;
    }

    private void endpointOption(String option) {
        options.put(
                option,
                () -> options.assigned(() -> switch (option) {
                    case EndpointDefinition.STATE -> tokens.oneOf("STARTED", "STOPPED", "DISABLED");
                    case EndpointDefinition.IP -> tokens.take("ALL") ? "" : tokens.parenthesized(this::ip);
                    case EndpointDefinition.CERTIFICATE -> certificate();
                    case EndpointDefinition.ENCRYPTION -> encryption();
                    case EndpointDefinition.FORWARDING -> tokens.oneOf("ENABLED", "DISABLED");
                    default -> positive(option, BrokerException.INVALID_ARGUMENT);
                }));
    }

    /** An IPv4 address may stand without quotes, and is then several numbers to the lexer. */
    private String ip() {
        StringBuilder ip = new StringBuilder(tokens.next().content());
        while (tokens.is(Token.Kind.NUMBER)) {
            ip.append(tokens.next().text());
        }
        if (!IP.matcher(ip).matches()) {
            throw new BrokerException(
                    BrokerException.INVALID_ARGUMENT,
                    "LISTENER_IP is " + ip
                            + ". Give ALL, an IPv4 address such as (10.0.0.5), or an IPv6 address such as ('::1').");
        }
        return ip.toString();
    }

    private String certificate() {
        takeWindows();
        if (windows && !tokens.is("CERTIFICATE")) {
            return KeyFileCertificate.NAME.text();
        }
        tokens.expect("CERTIFICATE");
        String name = tokens.name();
        takeWindows();
        return name;
    }

    private void takeWindows() {
        if (tokens.take("WINDOWS")) {
            windows = true;
            tokens.takeAny("NTLM", "KERBEROS", "NEGOTIATE");
        }
    }

    private String encryption() {
        String mode = tokens.oneOf("REQUIRED", "SUPPORTED", "DISABLED");
        if (!mode.equals("DISABLED") && tokens.take("ALGORITHM")) {
            String remedy = "It is broken. Give only ALGORITHM AES.";
            Unsupported.refuse(tokens, "RC4", remedy);
            tokens.expect("AES");
            Unsupported.refuse(tokens, "RC4", remedy);
        }
        return mode;
    }

    private String positive(String option, int errorNumber) {
        String number = options.number();
        if (!number.matches("0*[1-9]\\d{0,9}") || Long.parseLong(number) > Integer.MAX_VALUE) {
            throw new BrokerException(
                    errorNumber,
                    option + " is " + number + ". Give a whole number from 1 to " + Integer.MAX_VALUE + ".");
        }
        return String.valueOf(Integer.parseInt(number));
    }

    private String service(String name) {
        if (name.equals(CONFIGURATION_SERVICE)) {
            throw Unsupported.error(
                    tokens.peek(-1).at(),
                    "Dynamic routing",
                    "Create a route for each service, or one with ADDRESS = 'TRANSPORT'.");
        }
        return name;
    }

    private Optional<CatalogChange> owner(Securable.Kind kind, Name name) {
        return creates ? OwnerDefinition.clause(tokens, kind, name.text()) : Optional.empty();
    }

    private void require(String option) {
        if (creates && !options.values().containsKey(option)) {
            throw at.error(SqlErrorNumber.SYNTAX, "This statement has no " + option + ". Add it.");
        }
    }
}
