package dev.parley.it.packaging;

import static java.util.stream.Collectors.joining;

import dev.parley.DialogListener;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Lists what an application may rely on, as one fact a line. A compatible change only adds lines.
 *
 * <p>The documented types are those of the API's jar, those that {@code ra.xml} names, and the entry points below. A
 * member is listed under each type that has it, so that internal superclasses may change.
 */
final class ApiSignatures {
    private static final List<String> ENTRY_POINTS = List.of(
            "dev.parley.testkit.TestBroker",
            "dev.parley.runtime.Parley",
            "dev.parley.runtime.Parley$Listening",
            "dev.parley.jms.ParleyJmsConnectionFactory");
    private static final Pattern PARLEY_TYPE = Pattern.compile("dev[.]parley[.][\\w.$]+");

    private final Set<String> documented = new TreeSet<>(ENTRY_POINTS);
    private final SortedSet<String> lines = new TreeSet<>();

    private ApiSignatures() {}

    static SortedSet<String> of(Path api, Path testKit, Path rar, Path scratch)
            throws IOException, ReflectiveOperationException {
        ApiSignatures signatures = new ApiSignatures();
        Jars.files(api).stream()
                .filter(file -> file.matches("[^-]*[.]class"))
                .map(file -> file.replace(".class", "").replace('/', '.'))
                .forEach(signatures.documented::add);
        parleyTypes(Files.readString(Jars.extract(rar, "META-INF/ra.xml", scratch)))
                .forEach(signatures.documented::add);

        List<Path> jars = new ArrayList<>(List.of(api, testKit, Jars.extract(rar, "parley-provider.jar", scratch)));
        // For the Jakarta and JUnit types that Parley's implement.
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(Path::of)
                .forEach(jars::add);
        try (URLClassLoader loader = Jars.loader(jars)) {
            for (String name : signatures.documented) {
                signatures.addType(loader.loadClass(name));
            }
        }
        return signatures.lines;
    }

    private void addType(Class<?> type) throws IllegalAccessException {
        if (!Modifier.isPublic(type.getModifiers())) {
            return;
        }
        add(
                type,
                "is " + (type.isInterface() ? "an interface" : "a class") + typeList(" of ", type.getTypeParameters()));
        if (!type.isInterface() && !Modifier.isFinal(type.getModifiers()) && !type.isEnum()) {
            add(type, "is not final");
        }
        addSupertypes(type, type);
        for (Constructor<?> constructor : type.getConstructors()) {
            add(type, "new" + parameters(constructor));
        }
        for (Method method : type.getMethods()) {
            if (isParleys(method)) {
                add(type, method.getName() + parameters(method) + ": " + typeOf(method, method.getGenericReturnType()));
            }
        }
        for (Field field : type.getFields()) {
            if (isParleys(field)) {
                add(type, field.getName() + ": " + typeOf(field, field.getGenericType()) + constantValue(field));
            }
        }
        // Applications implement this interface only, so it alone must not gain an abstract method.
        if (type.getName().equals(DialogListener.class.getName())) {
            add(type, "needs only " + abstractMethods(type));
        }
    }

    private void addSupertypes(Class<?> owner, Class<?> type) {
        Stream.concat(Stream.ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()))
                .filter(parent -> !parent.equals(Object.class))
                .forEach(parent -> add(owner, "extends " + parent.getTypeName()));
        Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
                .filter(parent -> parent.getName().startsWith("dev.parley."))
                .forEach(parent -> addSupertypes(owner, parent));
    }

    /** A fact that names an internal type is of no use to an application. */
    private void add(Class<?> type, String fact) {
        if (parleyTypes(fact).allMatch(documented::contains)) {
            lines.add(type.getName() + " " + fact);
        }
    }

    /** Leaves out what any object has, and what comes with a supertype of the JDK or of Jakarta. */
    private static boolean isParleys(Member member) {
        return member.getDeclaringClass().getName().startsWith("dev.parley.")
                && !Set.of("equals", "hashCode", "toString").contains(member.getName());
    }

    private static String parameters(Executable member) {
        Type[] checked = Stream.of(member.getExceptionTypes())
                .filter(thrown -> !RuntimeException.class.isAssignableFrom(thrown))
                .toArray(Type[]::new);
        return "(" + typeList("", member.getGenericParameterTypes()) + (member.isVarArgs() ? " varargs)" : ")")
                + typeList(" throws ", checked);
    }

    private static String typeList(String prefix, Type[] types) {
        return types.length == 0 ? "" : Stream.of(types).map(Type::getTypeName).collect(joining(", ", prefix, ""));
    }

    private static String typeOf(Member member, Type type) {
        return (Modifier.isStatic(member.getModifiers()) ? "static " : "") + type.getTypeName();
    }

    /** The compiler copies such a value into the application. */
    private static String constantValue(Field field) throws IllegalAccessException {
        boolean copied = field.getType().isPrimitive() || field.getType() == String.class;
        return copied && Modifier.isStatic(field.getModifiers()) ? " = " + field.get(null) : "";
    }

    private static List<String> abstractMethods(Class<?> type) {
        return Stream.of(type.getMethods())
                .filter(method -> Modifier.isAbstract(method.getModifiers()))
                .map(Method::getName)
                .sorted()
                .toList();
    }

    private static Stream<String> parleyTypes(String text) {
        return PARLEY_TYPE.matcher(text).results().map(MatchResult::group);
    }
}
