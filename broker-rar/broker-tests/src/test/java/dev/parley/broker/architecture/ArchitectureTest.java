package dev.parley.broker.architecture;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.type;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMethodCall;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import dev.parley.broker.architecture.MainCode.Source;
import dev.parley.engine.Engine;
import dev.parley.engine.message.HeaderKeys;
import dev.parley.engine.removal.Removals;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.Store;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.store.StoreViews;
import dev.parley.engine.vault.PrivateFiles;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.channels.FileChannel;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules on which code may use which, and on the size and description of packages. */
class ArchitectureTest {

    private static final JavaClasses CLASSES = MainCode.classes();
    private static final List<Source> SOURCES = MainCode.sources();

    /** The documented API. The admin module has only the packages below the last. */
    private static final String[] API = {"dev.parley", "dev.parley.typed", "dev.parley.admin"};

    private static final String ADMIN = "dev.parley.admin.*..";
    private static final String WILDFLY = "dev.parley.adapter.wildfly";

    /** The engine's packages, from the bottom up. Each may use only those before it, and the engine's root uses all. */
    private static final List<String> ENGINE_LAYERS = Stream.of(
                    // Values, and the ports to the network and the stores.
                    "error text undo model sql listing link table mailbox catalog.name catalog.object store",
                    // The definitions, and the bodies that they validate.
                    "xml catalog catalog.edit catalog.format projection message selector vault",
                    // Opening a store, and what all transactions of a node share.
                    "upgrade provider node monitor",
                    // The rules of one dialog.
                    "admission request trace removal remote.wire remote.endpoint dialog",
                    // A transaction's buffered changes, and the features that use them.
                    "work security xa poison search subscription",
                    // Dialogs with other brokers.
                    "remote.security remote.relay remote.inbound remote.outbound remote",
                    // What applications, operators and background threads call.
                    "failure view inspect transaction intake outbox sweep repair")
            .flatMap(line -> Stream.of(line.split(" ")))
            .map(name -> "dev.parley.engine." + name)
            .toList();

    private static final int MOST_CLASSES = 25;

    @Test
    void modulesDependInward() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .ensureAllClassesAreContainedInArchitectureIgnoring(
                        describe("module-info", type -> type.getName().equals("module-info")))
                .layer("api")
                .definedBy(API)
                .layer("engine")
                .definedBy("dev.parley.engine..")
                .layer("sqlite")
                .definedBy("dev.parley.sqlite..")
                .layer("postgres")
                .definedBy("dev.parley.postgres..")
                .layer("tsql")
                .definedBy("dev.parley.tsql..")
                .layer("transport")
                .definedBy("dev.parley.transport..")
                .layer("runtime")
                .definedBy("dev.parley.runtime..")
                .layer("jms")
                .definedBy("dev.parley.jms..")
                .layer("amqp")
                .definedBy("dev.parley.amqp..")
                .layer("admin")
                .definedBy(ADMIN)
                .layer("cli")
                .definedBy("dev.parley.cli..")
                .layer("testkit")
                .definedBy("dev.parley.testkit..")
                .layer("adapter")
                .definedBy("dev.parley.adapter..")
                .layer("subsystem interfaces")
                .definedBy("dev.parley.wildfly.spi")
                .layer("subsystem")
                .definedBy("dev.parley.wildfly.extension..")
                .whereLayer("subsystem interfaces")
                .mayNotAccessAnyLayer()
                .whereLayer("subsystem")
                .mayOnlyAccessLayers("subsystem interfaces")
                .whereLayer("api")
                .mayNotAccessAnyLayer()
                .whereLayer("engine")
                .mayOnlyAccessLayers("api")
                .whereLayer("sqlite")
                .mayOnlyAccessLayers("api", "engine")
                .whereLayer("postgres")
                .mayOnlyAccessLayers("api", "engine")
                .whereLayer("tsql")
                .mayOnlyAccessLayers("api", "engine")
                .whereLayer("transport")
                .mayOnlyAccessLayers("api", "engine")
                .whereLayer("runtime")
                .mayOnlyAccessLayers("api", "engine", "tsql", "transport")
                .whereLayer("jms")
                .mayOnlyAccessLayers("api", "engine", "runtime")
                .whereLayer("amqp")
                .mayOnlyAccessLayers("api", "engine", "transport", "runtime", "jms")
                .whereLayer("admin")
                .mayOnlyAccessLayers("api", "engine", "tsql", "transport", "runtime")
                .whereLayer("cli")
                .mayOnlyAccessLayers("admin")
                .whereLayer("testkit")
                .mayOnlyAccessLayers("api", "engine", "tsql", "transport", "runtime")
                .whereLayer("adapter")
                .mayOnlyAccessLayers("api", "engine", "tsql", "runtime", "jms", "admin", "subsystem interfaces")
                .check(CLASSES);
    }

    @Test
    void packagesFormNoCycle() {
        slices().assignedFrom(new Packages()).should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void aPackageHasAtMost25Classes() {
        Map<String, Long> sizes = SOURCES.stream()
                .filter(source -> !source.isPackageInfo())
                .collect(groupingBy(Source::packageName, counting()));

        assertThat(sizes.entrySet())
                .filteredOn(size -> size.getValue() > MOST_CLASSES)
                .as("packages to split by feature")
                .isEmpty();
    }

    @Test
    void everyPackageSaysWhatItIsFor() {
        // A Javadoc comment with a sentence of four words or more, so that "Internal." alone does not pass.
        Pattern sentence =
                Pattern.compile("\\A/\\*\\*((?!\\*/).)*?([^\\s*]*[^\\s*.][\\s*]+){3}[^\\s*]+\\.\\s", Pattern.DOTALL);
        List<String> described = SOURCES.stream()
                .filter(source -> source.isPackageInfo()
                        && sentence.matcher(source.text()).find())
                .map(Source::packageName)
                .toList();

        assertThat(packageNames())
                .filteredOn(name -> !described.contains(name))
                .as("packages whose package-info.java needs a sentence")
                .isEmpty();
    }

    @Test
    void theApiNeedsOnlyTheJdk() {
        classes()
                .that()
                .resideInAnyPackage(API)
                .should()
                .onlyDependOnClassesThat(
                        resideInAnyPackage(API).or(resideInAnyPackage("java..", "javax..", "org.jspecify..")))
                .check(CLASSES);
    }

    @Test
    void anEnginePackageUsesOnlyTheLayersBelowIt() {
        assertThat(packageNames())
                .filteredOn(name -> name.startsWith("dev.parley.engine."))
                .as("the engine's packages, each of which needs a place in ENGINE_LAYERS")
                .containsExactlyInAnyOrderElementsOf(ENGINE_LAYERS);

        for (int layer = 0; layer < ENGINE_LAYERS.size(); layer++) {
            List<String> above = ENGINE_LAYERS.subList(layer + 1, ENGINE_LAYERS.size());
            noClasses()
                    .that()
                    .resideInAPackage(ENGINE_LAYERS.get(layer))
                    .should()
                    .dependOnClassesThat(
                            describe("are in a higher layer", type -> above.contains(type.getPackageName())))
                    .check(CLASSES);
        }
    }

    @Test
    void noClassOfTheEngineUsesEngine() {
        noClasses()
                .that(resideInAPackage("dev.parley.engine..").and(not(belongToAnyOf(Engine.class))))
                .should()
                .dependOnClassesThat(belongToAnyOf(Engine.class))
                .because("a class takes the collaborators that it needs")
                .check(CLASSES);
    }

    @Test
    void theEngineKnowsNoDatabaseNetworkOrContainer() {
        noClasses()
                .that()
                .resideInAPackage("dev.parley.engine..")
                .should()
                // Only a FileChannel can sync the directory of the key file.
                .dependOnClassesThat(resideInAnyPackage(
                                "java.sql..", "javax.sql..", "java.net..", "java.nio.channels..", "jakarta..")
                        .and(not(type(FileChannel.class))))
                .check(CLASSES);
    }

    @Test
    void messagesLeaveTheStoreOnlyThroughTheClassThatAsksForAReason() {
        List<String> removals = List.of("taken", "retained", "removed", "destroyed");
        assertThat(Changes.class.getMethods()).extracting(Method::getName).containsAll(removals);

        noClasses()
                .that()
                .doNotBelongToAnyOf(Removals.class, Changes.class)
                // The stores read these lists to write them.
                .and()
                .resideOutsideOfPackages("dev.parley.sqlite..", "dev.parley.postgres..")
                .should()
                .callMethodWhere(describe(
                        "it gives one of the lists of removals in Changes",
                        call -> call.getTargetOwner().isEquivalentTo(Changes.class)
                                && removals.contains(call.getName())))
                .check(CLASSES);
    }

    @Test
    void storesKnowOnlyThePort() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.parley.sqlite..", "dev.parley.postgres..", "dev.parley.engine.store")
                .should()
                .dependOnClassesThat(resideInAPackage("dev.parley.engine..")
                        .and(not(resideInAnyPackage(
                                "..engine.store",
                                "..engine.model",
                                "..engine.sql",
                                "..engine.projection",
                                "..engine.listing",
                                "..engine.table",
                                "..engine.mailbox",
                                "..engine.provider",
                                "..engine.upgrade",
                                "..engine.catalog.object")))
                        .and(not(type(HeaderKeys.class)))
                        .and(not(type(PrivateFiles.class))))
                .check(CLASSES);
    }

    /** Reads the source, so that it also finds a constant, which the compiler copies, and a name in a string. */
    @ParameterizedTest
    @ValueSource(strings = {"dev.parley.sqlite", "dev.parley.postgres"})
    void onlyAStoresOwnModuleNamesThatStore(String store) {
        assertThat(SOURCES)
                .filteredOn(source ->
                        !source.packageName().startsWith(store) && source.text().contains(store))
                .as("classes that should go through a StoreProvider")
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"dev.parley.jms.., JmsBroker", ADMIN + ", ManagedBroker"})
    void jmsAndAdminReachTheEngineAndTheStoreThroughOneClassEach(String module, String composition) {
        noClasses()
                .that(resideInAPackage(module).and(not(named(composition))))
                .should()
                .dependOnClassesThat(belongToAnyOf(Engine.class, Store.class, StoreTransaction.class, StoreViews.class))
                .check(CLASSES);
    }

    /** A program or a server may lack these libraries, so only classes that are loaded on demand may name them. */
    @ParameterizedTest
    @CsvSource({
        "io.opentelemetry.., OpenTelemetryTracing|OpenTelemetrySpan|TraceContexts|ServerOpenTelemetry",
        "io.micrometer.., MeterBridge",
        "org.eclipse.microprofile.., ReadinessCheck"
    })
    void anOptionalLibraryIsUsedOnlyByItsBridge(String library, String bridges) {
        noClasses()
                .that(not(named("(" + bridges + ")")))
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library)
                .check(CLASSES);
    }

    @Test
    void jmsKnowsNoDatabaseOrContainer() {
        noClasses()
                .that()
                .resideInAPackage("dev.parley.jms..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.sql..", "jakarta.resource..", "jakarta.transaction..")
                .check(CLASSES);
    }

    @Test
    void jmsMessagesAndRoutingKnowNoSession() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "..jms.selector", "..jms.message", "..jms.destination", "..jms.routing", "..jms.support")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("..jms.client", "..jms.simplified", "..jms.provider")
                .check(CLASSES);
    }

    @Test
    void onlyTheWildFlyPackageAndTheSubsystemNameWildFlysClasses() {
        Pattern serverClass = Pattern.compile("\"(org\\.jboss|org\\.wildfly|com\\.arjuna)\\.");

        assertThat(SOURCES)
                .filteredOn(source -> !source.packageName().equals(WILDFLY)
                        && !source.packageName().startsWith("dev.parley.wildfly.extension")
                        && serverClass.matcher(source.text()).find())
                .as("classes that belong in " + WILDFLY)
                .isEmpty();
    }

    @Test
    void onlyTheWildFlyPackageCallsByReflection() {
        noClasses()
                // The stores use reflection too, but on their JDBC drivers.
                .that()
                .resideOutsideOfPackages(WILDFLY, "dev.parley.sqlite.connection", "dev.parley.postgres.connection")
                // These read the application's bodies and call its listeners.
                .and()
                .resideOutsideOfPackages("dev.parley.runtime.binding", "dev.parley.runtime.typed")
                .and()
                .doNotHaveFullyQualifiedName("dev.parley.runtime.session.CurrentSession")
                // It reads the components of the engine's own records.
                .and()
                .doNotHaveFullyQualifiedName("dev.parley.engine.table.Table")
                // It reads the definitions that WildFly has parsed, whose fields are private.
                .and()
                .doNotHaveFullyQualifiedName("dev.parley.wildfly.extension.definitions.Parsed")
                .should()
                .callMethodWhere(describe("it uses a member by reflection", ArchitectureTest::isReflective))
                .check(CLASSES);
    }

    private static boolean isReflective(JavaMethodCall call) {
        JavaClass owner = call.getTargetOwner();
        return Stream.of(Field.class, MethodHandle.class).anyMatch(owner::isEquivalentTo)
                || (owner.isEquivalentTo(Method.class) && call.getName().equals("invoke"));
    }

    private static List<String> packageNames() {
        return SOURCES.stream().map(Source::packageName).distinct().toList();
    }

    /** The top-level class of this simple name, with the classes inside it. */
    private static DescribedPredicate<JavaClass> named(String name) {
        return describe(name, type -> type.getName().matches(".*\\." + name + "(\\$.*)?"));
    }

    /** Each package on its own, but for the API's two, which name each other in released signatures. */
    private static final class Packages implements SliceAssignment {

        @Override
        public SliceIdentifier getIdentifierOf(JavaClass type) {
            String name = type.getPackageName();
            if (!name.startsWith("dev.parley")) {
                return SliceIdentifier.ignore();
            }
            return SliceIdentifier.of(List.of(API).contains(name) ? "the API" : name);
        }

        @Override
        public String getDescription() {
            return "packages";
        }
    }
}
