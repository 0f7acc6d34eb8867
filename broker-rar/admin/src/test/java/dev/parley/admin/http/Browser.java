package dev.parley.admin.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.remote.RemoteWebDriver;

/**
 * Headless Chromium, through the {@code chromedriver} on the PATH. It resolves no host name, and downloads no driver.
 */
final class Browser implements AutoCloseable {

    private static final Path SCREENSHOTS = Path.of("target/screenshots");
    private static final Dimension DESK = new Dimension(1280, 860);
    private static final Dimension PHONE = new Dimension(390, 980);

    interface Step {
        void run() throws IOException;
    }

    private final ChromeDriverService service = new ChromeDriverService.Builder()
            .usingDriverExecutable(driverOnPath())
            .usingAnyFreePort()
            .build();
    private final RemoteWebDriver driver;

    final Path downloads;

    Browser() throws IOException {
        downloads = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "downloads");
        ChromeOptions options = new ChromeOptions()
                .addArguments(
                        "--headless",
                        "--window-size=1280,860",
                        "--disable-gpu",
                        "--disable-quic",
                        "--disable-dev-shm-usage",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--no-first-run",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
                .setExperimentalOption("prefs", Map.of("download.default_directory", downloads.toString()));
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        service.start();
        try {
            driver = new RemoteWebDriver(service.getUrl(), options, false);
        } catch (RuntimeException e) {
            service.stop();
            throw e;
        }
    }

    void open(URI address) {
        driver.get(address.toString());
    }

    /** Clicks the last link or button with this text, which is the one in the dialog if one is open. */
    void click(String text) {
        onceThere(By.xpath("(//a | //button[not(@disabled)])[. = '%s']".formatted(text)), WebElement::click);
    }

    /** Clicks the button or link with this text in the table row that has these words. */
    void clickIn(String row, String text) {
        onceThere(
                By.xpath("//tbody[contains(., '%s')]//*[self::a or self::button][. = '%s']".formatted(row, text)),
                WebElement::click);
    }

    /** Replaces a field's text, and does not submit it. */
    void type(String selector, String text) {
        onceThere(By.cssSelector(selector), field -> {
            field.clear();
            field.sendKeys(text);
        });
    }

    void upload(String selector, Path file) {
        onceThere(By.cssSelector(selector), field -> field.sendKeys(file.toString()));
    }

    /** Waits until a script's expression has this value. */
    void finds(String expression, Object value) {
        patiently(() -> assertThat(evaluate(expression)).isEqualTo(value));
    }

    void atPhoneWidth(Step step) throws IOException {
        driver.manage().window().setSize(PHONE);
        try {
            finds("innerWidth <= " + PHONE.width, true);
            step.run();
        } finally {
            driver.manage().window().setSize(DESK);
        }
    }

    /** Checks that the page fits a desk's screen and a phone's, and takes a {@link #screenshot} of each. */
    void fits(String name) throws IOException {
        String tooWide =
                "[document.documentElement, ...document.querySelectorAll('dialog, .scroll:has(table)')].filter(box => box.scrollWidth > box.clientWidth + 1).map(box => box.innerText)";
        assertThat(evaluate(tooWide)).as("what is too wide at 1280 px").isEqualTo(List.of());
        screenshot(name);
        atPhoneWidth(() -> {
            screenshot(name + "-phone");
            assertThat(evaluate(tooWide)).as("what is too wide on a phone").isEqualTo(List.of());
        });
    }

    void clickOn(String selector) {
        onceThere(By.cssSelector(selector), WebElement::click);
    }

    void enter(String selector, String text) {
        onceThere(By.cssSelector(selector), field -> {
            field.clear();
            field.sendKeys(text, Keys.ENTER);
        });
    }

    /** Waits until the page shows these words, in this order. Cells and lines are joined by one space. */
    void shows(String... words) {
        patiently(() -> assertThat(text()).containsSubsequence(words));
    }

    String text() {
        return ((String) evaluate("document.body.innerText")).replaceAll("\\s+", " ");
    }

    Object evaluate(String expression) {
        return driver.executeScript("return " + expression);
    }

    /** What the browser has logged as errors since the last call: script faults, failed loads, breaches of policy. */
    List<String> errors() {
        return driver.manage().logs().get("browser").getAll().stream()
                .filter(entry -> entry.getLevel().equals(Level.SEVERE))
                .map(entry -> entry.getMessage())
                .toList();
    }

    /** With {@code -Dscreenshots}, leaves a picture in {@code target/screenshots}. */
    void screenshot(String name) throws IOException {
        if (System.getProperty("screenshots") != null) {
            Files.write(
                    Files.createDirectories(SCREENSHOTS).resolve(name + ".png"),
                    driver.getScreenshotAs(OutputType.BYTES));
        }
    }

    @Override
    public void close() {
        try {
            driver.quit();
        } finally {
            service.stop();
        }
    }

    /** A part of the page may be redrawn between finding an element and using it. */
    private void onceThere(By locator, Consumer<WebElement> action) {
        patiently(() -> {
            List<WebElement> found = driver.findElements(locator);
            assertThat(found).as("%s", locator).isNotEmpty();
            action.accept(found.get(found.size() - 1));
        });
    }

    private static void patiently(Runnable step) {
        await().atMost(ServedShop.PATIENCE)
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(30))
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .untilAsserted(step::run);
    }

    private static File driverOnPath() {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .flatMap(folder -> Stream.of(new File(folder, "chromedriver"), new File(folder, "chromedriver.exe")))
                .filter(File::canExecute)
                .findFirst()
                .orElseThrow(
                        () -> new IllegalStateException(
                                "The console's tests need Chromium or Chrome, and chromedriver on the PATH. On Debian: apt install chromium chromium-driver"));
    }
}
