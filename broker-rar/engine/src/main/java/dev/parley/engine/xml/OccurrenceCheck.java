package dev.parley.engine.xml;

import dev.parley.engine.xml.ContentModels.Model;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import javax.xml.namespace.QName;
import javax.xml.validation.TypeInfoProvider;
import org.jspecify.annotations.Nullable;
import org.xml.sax.Attributes;
import org.xml.sax.helpers.DefaultHandler;

/**
 * Checks the counts that {@link OccurrenceBounds} has removed, on the events from the JDK's validator. For one thread
 * at a time.
 */
final class OccurrenceCheck extends DefaultHandler {

    private record Open(@Nullable Model model, @Nullable Particle counted, List<QName> children) {}

    private final ContentModels models;
    private final TypeInfoProvider types;
    private final Consumer<String> complaints;
    private final Deque<Open> open = new ArrayDeque<>();

    /** One instance of each name, since a body may have millions of children. */
    private final Map<QName, QName> names = new HashMap<>();

    OccurrenceCheck(ContentModels models, TypeInfoProvider types, Consumer<String> complaints) {
        this.models = models;
        this.types = types;
        this.complaints = complaints;
    }

    @Override
    public void startDocument() {
        open.clear();
        names.clear();
    }

    @Override
    public void startElement(String uri, String localName, String name, Attributes attributes) {
        QName element = new QName(uri, localName);
        Open parent = open.peek();
        if (parent != null && parent.counted() != null) {
            parent.children().add(names.computeIfAbsent(element, first -> first));
        }
        Model model = models.find(element, types.getElementTypeInfo(), parent == null ? null : parent.model());
        open.push(new Open(model, model == null ? null : model.counted(), new ArrayList<>()));
    }

    @Override
    public void endElement(String uri, String localName, String name) {
        Open element = open.pop();
        Particle content = element.counted();
        List<QName> children = element.children();
        // The JDK validates an element without children correctly, and knows whether it may be nil.
        if (content == null || children.isEmpty()) {
            return;
        }
        Particle.Match match = new Particle.Match(children);
        if (!match.fits(content)) {
            int at = match.furthest();
            complaints.accept(
                    at == children.size()
                            ? "The content of element '" + name + "' is not complete: a minOccurs is not reached."
                            : "Child " + (at + 1) + " of element '" + name + "', '" + children.get(at)
                                    + "', exceeds a maxOccurs, or comes before a minOccurs is reached.");
        }
    }
}
