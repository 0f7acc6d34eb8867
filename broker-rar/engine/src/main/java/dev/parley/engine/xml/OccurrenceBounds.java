package dev.parley.engine.xml;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.w3c.dom.Element;
import org.xml.sax.SAXException;

/**
 * Rewrites the minOccurs and maxOccurs of a collection, because the JDK's validator counts wrongly. It keeps one
 * counter for each particle in the schema itself, which nested elements, repeated groups and threads share. After the
 * rewrite the JDK checks only what is optional and what repeats, and {@link OccurrenceCheck} counts.
 */
final class OccurrenceBounds {

    private static final int LIMIT = Parsers.MAX_OCCURRENCES;

    private OccurrenceBounds() {}

    /** The JDK would refuse these too, but without naming the attribute or a remedy. */
    static void checkGroups(Element schema) throws SAXException {
        for (Element group : Xsd.all(schema, "sequence", "choice", "group")) {
            if (isLarge(group)) {
                throw new SAXException("The maxOccurs of a " + group.getLocalName() + " is " + Xsd.max(group)
                        + ", over the limit of " + LIMIT + ". Lower it, or make it unbounded.");
            }
        }
    }

    /**
     * The JDK accepts a large maxOccurs only on the sole part of a sequence, so each such element is wrapped in one.
     */
    static void exemptElements(Element schema) {
        for (Element leaf : Xsd.all(schema, "element", "any")) {
            if (isLarge(leaf)
                    && Set.of("sequence", "choice")
                            .contains(leaf.getParentNode().getLocalName())) {
                Xsd.wrap(leaf, "sequence");
            }
        }
    }

    /**
     * In a model with a repeated group, the JDK overlooks that a choice with an empty branch may match nothing. So
     * each gets an optional wildcard that allows no namespace.
     *
     * @return whether there was such a choice
     */
    static boolean showEmptyBranches(Element collection) {
        Declarations declarations = new Declarations(collection);
        List<Element> choices = Xsd.all(collection, "choice").stream()
                .filter(choice -> Xsd.particles(choice).stream().anyMatch(branch -> isEmpty(branch, declarations)))
                .toList();
        for (Element choice : choices) {
            Element nothing = (Element) choice.appendChild(Xsd.create(choice, "any"));
            nothing.setAttribute("namespace", "");
            nothing.setAttribute("minOccurs", "0");
        }
        return !choices.isEmpty();
    }

    private static boolean isEmpty(Element particle, Declarations declarations) {
        return !Xsd.isLeaf(particle)
                && Xsd.particles(declarations.find("group", particle, "ref").orElse(particle)).stream()
                        .allMatch(part -> isEmpty(part, declarations));
    }

    /** The particles that have a count. */
    static List<Element> in(Element collection) {
        return Xsd.all(collection, "element", "any", "sequence", "choice", "group").stream()
                .filter(particle -> Particle.isCount(Xsd.min(particle), Xsd.max(particle)))
                .toList();
    }

    /**
     * Removes the counts. A fixed one stays if it decides which particle a child belongs to, as in "two a, then any".
     *
     * @param unambiguous whether the collection, as it is at that moment, compiles
     */
    static void remove(Element collection, BooleanSupplier unambiguous) {
        List<Element> fixed = new ArrayList<>();
        for (Element particle : in(collection)) {
            if (Xsd.min(particle) == Xsd.max(particle)) {
                fixed.add(particle);
            } else {
                relax(particle);
            }
        }
        relaxWherePossible(fixed, unambiguous);
        List<Element> kept = in(collection);
        if (!kept.isEmpty() && kept.stream().noneMatch(OccurrenceBounds::isLarge)) {
            avoidSharedCounters(collection, kept);
        }
    }

    /** Relaxes the fixed counts by bisection, which finds the few that must stay without compiling once for each. */
    private static void relaxWherePossible(List<Element> fixed, BooleanSupplier unambiguous) {
        List<String> counts = fixed.stream()
                .map(particle -> particle.getAttribute("maxOccurs"))
                .toList();
        fixed.forEach(OccurrenceBounds::relax);
        if (fixed.isEmpty() || unambiguous.getAsBoolean()) {
            return;
        }
        for (int i = 0; i < fixed.size(); i++) {
            fixed.get(i).setAttribute("minOccurs", counts.get(i));
            fixed.get(i).setAttribute("maxOccurs", counts.get(i));
        }
        if (fixed.size() > 1) {
            relaxWherePossible(fixed.subList(0, fixed.size() / 2), unambiguous);
            relaxWherePossible(fixed.subList(fixed.size() / 2, fixed.size()), unambiguous);
        }
    }

    private static void relax(Element particle) {
        particle.setAttribute("minOccurs", Xsd.min(particle) == 0 ? "0" : "1");
        particle.setAttribute("maxOccurs", "unbounded");
    }

    /** The JDK uses no shared counter for a group, unless all that is in it is one wildcard. */
    private static void avoidSharedCounters(Element collection, List<Element> kept) {
        for (Element particle : kept) {
            if (Xsd.isLeaf(particle)) {
                Element sequence = Xsd.wrap(particle, "sequence");
                for (String bound : List.of("minOccurs", "maxOccurs")) {
                    sequence.setAttribute(bound, particle.getAttribute(bound));
                    particle.removeAttribute(bound);
                }
            }
        }
        for (Element any : Xsd.all(collection, "any")) {
            if (Xsd.min(any) == 1 && Xsd.max(any) == 1) {
                Xsd.wrap(any, "choice").appendChild(any.cloneNode(false));
            }
        }
    }

    /**
     * Refuses a type that is too large. The JDK unrolls the remaining counts, and would fail only when a body uses the
     * type.
     */
    static void checkSize(Element collection) throws SAXException {
        Declarations declarations = new Declarations(collection);
        for (Element type : Xsd.all(collection, "complexType")) {
            if (unrolled(ContentModels.contentOf(type, declarations)) > LIMIT + 1) {
                Element owner = type.hasAttribute("name") ? type : (Element) type.getParentNode();
                throw new SAXException("The content of '" + owner.getAttribute("name") + "' has more than the limit of "
                        + LIMIT + " optional or repeated parts, once its groups with a fixed count are unrolled."
                        + " Lower that count.");
            }
        }
    }

    private static double unrolled(Particle particle) {
        double inside = particle.term() instanceof Particle.Group group
                ? group.parts().stream().mapToDouble(OccurrenceBounds::unrolled).sum()
                : 0;
        return particle.min() == particle.max() ? particle.max() * inside : inside + 1;
    }

    private static boolean isLarge(Element particle) {
        return Xsd.max(particle) > LIMIT && Xsd.max(particle) != Xsd.UNBOUNDED;
    }
}
