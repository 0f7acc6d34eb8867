package dev.parley.tsql.value;

import static java.util.Objects.requireNonNullElse;

import dev.parley.BrokerException;
import dev.parley.engine.xml.Parsers;
import dev.parley.tsql.syntax.SqlErrorNumber;
import java.io.IOException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.xml.namespace.NamespaceContext;
import javax.xml.xpath.XPath;
import javax.xml.xpath.XPathEvaluationResult;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import javax.xml.xpath.XPathNodes;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Document;
import org.w3c.dom.DocumentFragment;
import org.w3c.dom.Node;
import org.xml.sax.SAXException;

/** The argument of the xml methods value() and exist(): namespace declarations, then a path that XPath 1.0 can take. */
public final class XmlPath implements NamespaceContext {

    private static final String DEFAULT = "default-namespace";
    private static final Pattern DECLARATION = Pattern.compile(
            "declare\\s+(?:default\\s+element\\s+namespace|namespace\\s+([\\w.-]+)\\s*=)\\s*[\"']([^\"']*)[\"']\\s*;");
    private static final Pattern STEP =
            Pattern.compile("\"[^\"]*\"|'[^']*'|\\*:(?<any>[\\w.-]+)|(?<=^|[/(\\[])(?<plain>\\p{L}[\\w.-]*+)(?![(:])");

    private final Map<String, String> namespaces = new HashMap<>();
    private final String path;

    /** {@code given} has the statement's namespaces by prefix, which is empty for the default. The query's own win. */
    public XmlPath(String query, Map<String, String> given) {
        given.forEach((prefix, uri) -> namespaces.put(prefix.isEmpty() ? DEFAULT : prefix, uri));
        DECLARATION
                .matcher(query)
                .results()
                .forEach(found -> namespaces.put(requireNonNullElse(found.group(1), DEFAULT), found.group(2)));
        path = STEP.matcher(DECLARATION.matcher(query).replaceAll("").strip()).replaceAll(step -> {
            if (step.group(1) != null) {
                return "*[local-name()='$1']";
            }
            return step.group(2) != null && namespaces.containsKey(DEFAULT) ? DEFAULT + ":$2" : "$0";
        });
    }

    /** The text of the first node that the path finds, or of what it computes. */
    public Optional<String> first(String xml) {
        try {
            XPath xpath = XPathFactory.newDefaultInstance().newXPath();
            xpath.setNamespaceContext(this);
            Node root = root(xml);
            XPathEvaluationResult<?> result = xpath.evaluateExpression(path, root);
            boolean nothing = result.value() instanceof XPathNodes nodes && nodes.size() == 0;
            return nothing ? Optional.empty() : Optional.of(xpath.evaluate(path, root));
        } catch (XPathExpressionException | SAXException | IOException e) {
            throw new BrokerException(
                    SqlErrorNumber.NOT_SUPPORTED,
                    "The XQuery '" + path + "' is not supported. Use a path of XPath 1.0.",
                    e);
        }
    }

    @Override
    public @Nullable String getNamespaceURI(String prefix) {
        return namespaces.get(prefix);
    }

    @Override
    public @Nullable String getPrefix(String uri) {
        Iterator<String> prefixes = getPrefixes(uri);
        return prefixes.hasNext() ? prefixes.next() : null;
    }

    @Override
    public Iterator<String> getPrefixes(String uri) {
        return namespaces.keySet().stream()
                .filter(prefix -> uri.equals(namespaces.get(prefix)))
                .iterator();
    }

    private static Node root(String xml) throws SAXException, IOException {
        Document document = Parsers.tree().parse(XmlText.wrapped(xml));
        DocumentFragment root = document.createDocumentFragment();
        while (document.getDocumentElement().hasChildNodes()) {
            root.appendChild(document.getDocumentElement().getFirstChild());
        }
        return root;
    }
}
