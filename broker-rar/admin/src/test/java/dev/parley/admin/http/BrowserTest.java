package dev.parley.admin.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A served broker and a browser. All tests share the browser, as it takes long to start. */
@ExtendWith(BrowserTest.SharedBrowser.class)
abstract class BrowserTest extends ApiTest {

    static final String MARKUP = "<img src=x onerror=\"document.title='owned'\">";

    static Browser browser;

    /** JUnit closes what is in the root's store when the run ends. */
    static final class SharedBrowser implements BeforeAllCallback {
        @Override
        public void beforeAll(ExtensionContext context) {
            browser = context.getRoot()
                    .getStore(ExtensionContext.Namespace.GLOBAL)
                    .getOrComputeIfAbsent(Browser.class, unused -> start(), Browser.class);
        }

        private static Browser start() {
            try {
                return new Browser();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    @AfterEach
    void nothingWentWrongInTheBrowser() {
        browser.open(URI.create("about:blank"));
        assertThat(browser.errors()).isEmpty();
    }

    void signIn(String token) {
        browser.open(shop.address());
        browser.type("[name=operator]", "Ada");
        browser.enter("[name=token]", token);
        browser.shows("All queues");
    }
}
