package dev.parley.engine.xml;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.xml.namespace.QName;
import org.w3c.dom.Element;

/**
 * Resolves the references in a collection. The collection must compile, so each resolves and none is circular. For one
 * thread.
 */
final class Declarations {

    private final Map<String, Element> globals = new HashMap<>();
    private final Map<QName, List<Element>> substitutes = new HashMap<>();

    Declarations(Element collection) {
        for (Element schema : Xsd.children(collection, "schema")) {
            for (Element global : Xsd.children(schema, "element", "group", "complexType")) {
                globals.put(global.getLocalName() + " " + nameOf(global), global);
                if (global.hasAttribute("substitutionGroup")) {
                    substitutes
                            .computeIfAbsent(Xsd.reference(global, "substitutionGroup"), head -> new ArrayList<>())
                            .add(global);
                }
            }
        }
    }

    static boolean isGlobal(Element declaration) {
        return declaration.getParentNode().getLocalName().equals("schema");
    }

    static QName nameOf(Element declaration) {
        boolean qualified = isGlobal(declaration)
                || Xsd.setting(declaration, "form", "elementFormDefault").equals("qualified");
        return new QName(
                qualified ? Xsd.ofSchema(declaration, "targetNamespace") : "",
                declaration.getAttribute("name").strip());
    }

    /** The global declaration that an attribute names. */
    Optional<Element> find(String kind, Element user, String attribute) {
        return Optional.ofNullable(globals.get(kind + " " + Xsd.reference(user, attribute)));
    }

    /** The complex type of an element's declaration. One that names no type has that of its substitution group. */
    Optional<Element> typeOf(Element element) {
        if (element.hasAttribute("type")) {
            return find("complexType", element, "type");
        }
        return Xsd.children(element, "complexType", "simpleType").isEmpty()
                ? find("element", element, "substitutionGroup").flatMap(this::typeOf)
                : Xsd.children(element, "complexType").stream().findFirst();
    }

    /** The {@code extension} or {@code restriction} of a complex type. */
    static Optional<Element> derivationOf(Element type) {
        return Xsd.children(type, "complexContent", "simpleContent").stream()
                .flatMap(content -> Xsd.children(content, "extension", "restriction").stream())
                .findFirst();
    }

    /** The names that an {@code element} or an {@code any} in a content model stands for. */
    Predicate<QName> namesOf(Element leaf) {
        if (leaf.getLocalName().equals("any")) {
            return wildcard(leaf);
        }
        Optional<Element> head = find("element", leaf, "ref");
        if (head.isEmpty()) {
            return nameOf(leaf)::equals;
        }
        Set<QName> names = new HashSet<>(Set.of(nameOf(head.get())));
        members(head.get()).filter(member -> mayReplace(member, head.get())).forEach(m -> names.add(nameOf(m)));
        return names::contains;
    }

    private static Predicate<QName> wildcard(Element any) {
        String own = Xsd.ofSchema(any, "targetNamespace");
        String allowed = any.getAttribute("namespace").strip();
        if (!any.hasAttribute("namespace") || allowed.equals("##any")) {
            return name -> true;
        }
        if (allowed.equals("##other")) {
            return name ->
                    !name.getNamespaceURI().isEmpty() && !name.getNamespaceURI().equals(own);
        }
        Set<String> listed = Stream.of(allowed.split("\\s+"))
                .filter(word -> !word.isEmpty())
                .map(word -> word.equals("##local") ? "" : word.equals("##targetNamespace") ? own : word)
                .collect(Collectors.toSet());
        return name -> listed.contains(name.getNamespaceURI());
    }

    private Stream<Element> members(Element head) {
        return substitutes.getOrDefault(nameOf(head), List.of()).stream()
                .flatMap(member -> Stream.concat(Stream.of(member), members(member)));
    }

    /** XML Schema 1.0, 3.3.6: the head, its type and each type in between may block a way of deriving. */
    private boolean mayReplace(Element member, Element head) {
        StringBuilder blocked = new StringBuilder(blockedBy(head));
        Set<String> used = new HashSet<>(Set.of("substitution"));
        Optional<Element> goal = typeOf(head);
        Optional<Element> type = typeOf(member);
        QName reached = Xsd.reference(member, "type");
        while (type.isPresent() && !type.equals(goal)) {
            Optional<Element> derivation = derivationOf(type.get());
            used.add(derivation.map(Element::getLocalName).orElse("restriction"));
            reached = derivation.map(step -> Xsd.reference(step, "base")).orElse(Xsd.reference(head, "type"));
            type = derivation.flatMap(step -> find("complexType", step, "base"));
            type.ifPresent(base -> blocked.append(blockedBy(base).replace("substitution", "")));
        }
        boolean hasOwnType = member.hasAttribute("type")
                || !Xsd.children(member, "complexType", "simpleType").isEmpty();
        if (type.isEmpty() && hasOwnType && !reached.equals(Xsd.reference(head, "type"))) {
            // The remaining steps are between simple types.
            used.add("restriction");
        }
        return used.stream().noneMatch(blocked.toString()::contains);
    }

    private static String blockedBy(Element declaration) {
        return Xsd.setting(declaration, "block", "blockDefault").replace("#all", "substitution extension restriction");
    }
}
