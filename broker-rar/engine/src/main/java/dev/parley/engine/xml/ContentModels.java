package dev.parley.engine.xml;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.xml.namespace.QName;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Element;
import org.w3c.dom.TypeInfo;

/**
 * The content models of a collection's complex types, with their minOccurs and maxOccurs. Thread-safe: it keeps no DOM
 * node.
 */
final class ContentModels {

    /** The JDK names an anonymous type with this prefix and the names of the enclosing declarations. */
    private static final String ANONYMOUS = "#AnonType_";

    /** One complex type. It does not change once the collection is read. */
    static final class Model {
        private final Map<QName, Model> localElements = new HashMap<>();
        private String anonymousName = "";
        private @Nullable Particle counted;

        /** The type's content; null if it has no occurrence count to check. */
        @Nullable
        Particle counted() {
            return counted;
        }
    }

    private final Map<QName, Model> namedTypes = new HashMap<>();
    private final Map<QName, Model> globalElements = new HashMap<>();

    /** The collection must be one that compiles. */
    ContentModels(Element collection) {
        Reader reader = new Reader(new Declarations(collection), new HashMap<>());
        for (Element type : Xsd.all(collection, "complexType")) {
            Model model = reader.modelOf(type);
            Particle content = reader.content(type, model);
            model.counted = content.hasCount() ? content : null;
            if (Declarations.isGlobal(type)) {
                namedTypes.put(Declarations.nameOf(type), model);
            } else {
                model.anonymousName = ANONYMOUS + ((Element) type.getParentNode()).getAttribute("name");
            }
        }
        for (Element element : Xsd.all(collection, "element")) {
            if (Declarations.isGlobal(element)) {
                reader.register(element, globalElements);
            }
        }
    }

    static Particle contentOf(Element type, Declarations declarations) {
        return new Reader(declarations, new HashMap<>()).content(type, new Model());
    }

    /** The model of the type that the JDK's validator chose for an element, if that is a complex type. */
    @Nullable
    Model find(QName element, @Nullable TypeInfo type, @Nullable Model parent) {
        if (type == null || type.getTypeName() == null) {
            return null;
        }
        if (!type.getTypeName().startsWith(ANONYMOUS)) {
            return namedTypes.get(new QName(type.getTypeNamespace(), type.getTypeName()));
        }
        Model global = globalElements.get(element);
        if (global != null && global.anonymousName.equals(type.getTypeName())) {
            return global;
        }
        // The local elements of one name in one model all have the same type.
        return parent == null ? null : parent.localElements.get(element);
    }

    private record Reader(Declarations declarations, Map<Element, Model> models) {

        Model modelOf(Element type) {
            return models.computeIfAbsent(type, unread -> new Model());
        }

        void register(Element element, Map<QName, Model> scope) {
            declarations.typeOf(element).ifPresent(type -> scope.put(Declarations.nameOf(element), modelOf(type)));
        }

        /** The particles of a type, after those of the type that it extends. */
        Particle content(Element type, Model owner) {
            Element body = Declarations.derivationOf(type).orElse(type);
            List<Particle> parts = new ArrayList<>();
            if (body.getLocalName().equals("extension")) {
                declarations.find("complexType", body, "base").ifPresent(base -> parts.add(content(base, owner)));
            }
            parts.addAll(parts(body, owner));
            return new Particle(new Particle.Group(false, parts), 1, 1);
        }

        private List<Particle> parts(Element parent, Model owner) {
            return Xsd.particles(parent).stream()
                    .map(part -> new Particle(term(part, owner), Xsd.min(part), Xsd.max(part)))
                    .toList();
        }

        /** An {@code all} is treated as a sequence. It can have no count in or around it, so it is never matched. */
        private Particle.Term term(Element part, Model owner) {
            if (Xsd.isLeaf(part)) {
                register(part, owner.localElements);
                return new Particle.Leaf(declarations.namesOf(part));
            }
            Optional<Element> named = declarations.find("group", part, "ref");
            List<Particle> parts = parts(named.orElse(part), owner);
            // The JDK lets an empty choice match no children, as an empty sequence does.
            return new Particle.Group(part.getLocalName().equals("choice") && !parts.isEmpty(), parts);
        }
    }
}
