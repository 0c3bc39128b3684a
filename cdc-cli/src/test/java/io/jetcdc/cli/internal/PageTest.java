package io.jetcdc.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.server.TcpProxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;

/** The page in headless Chromium, worked with the keyboard alone. It leaves screenshots in {@code target}. */
@Tag("tools")
class PageTest {
    private static final String MARKUP = "<img src=x onerror=document.title=1>";
    private static final int MAX_TABS = 40;

    private ServedMember served;
    private ChromeDriver browser;

    @BeforeEach
    void open(@TempDir Path state) throws Exception {
        ChromeOptions options = new ChromeOptions()
                .setBinary(Tools.find("chromium", "chromium-browser", "google-chrome")
                        .toFile())
                .addArguments("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync")
                .addArguments("--disable-background-networking", "--disable-component-update");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        browser = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(Tools.find("chromedriver").toFile())
                        .build(),
                options);
        served = new ServedMember(state);
        resize(1000);
    }

    @AfterEach
    void close() {
        if (browser != null) {
            browser.quit();
        }
        if (served != null) {
            served.close();
        }
    }

    @Test
    void anOperatorAddsMendsAndRemovesAChangeLog() throws Exception {
        served.db.execute(
                "CREATE TABLE orders (id int PRIMARY KEY)",
                "CREATE TABLE \"" + MARKUP + "\" (id int PRIMARY KEY)",
                "INSERT INTO orders VALUES (1), (2)");
        browser.get(served.uri().toString());
        shows("#login", "token");
        type("not the token", Keys.ENTER);
        shows("#login", "not this member's token");
        type(served.token, Keys.ENTER);
        shows("#summary", "No change logs yet");

        press("Add a change log");
        type("shop", Keys.TAB, served.url(served.db.port()), Keys.TAB, served.db.password(), Keys.TAB, Keys.TAB);
        type("public.*, <b>typo", Keys.TAB, Keys.TAB, Keys.TAB, "cache", Keys.ENTER);
        shows("#add-dialog", "Problem: The table pattern '<b>typo' matches no table.\nRemedy: correct it");
        screenshot("add");
        tabTo("tables");
        type("public.*", Keys.ENTER);
        shows("#news", "shop is added.\nTables: public." + MARKUP + ", public.orders");
        shows("#cards", "running, streaming");
        shows("#cards", "public.orders streaming 2 rows and changes");

        served.member().getMap("cache").delete("public.orders:[1]");
        press("Verify");
        shows("#cards", "1 missing: public.orders:[1]");
        press("Repair");
        shows("#cards", "equals the database");
        served.member().getMap("cache").delete("public.orders:[1]");
        press("Refresh");
        type(Keys.END);
        press("Refresh");
        Wait.until("the entry", () -> served.member().getMap("cache").size() == 2 && !isDialogOpen());

        press("Pause");
        shows("#summary", "1 paused");
        served.dropSlot("shop");
        press("Resume");
        shows("#summary", "1 of 1 change log needs attention");
        shows(".problem", "has lost its position");
        shows(".remedy", "Change on the page");
        screenshot("failed");
        resize(320);
        screenshot("narrow");
        assertThat(browser.executeScript("return document.documentElement.scrollWidth"))
                .isEqualTo(320L);

        press("Change");
        tabTo("recover");
        type(Keys.SPACE);
        press("Change");
        shows("#summary", "1 change log, healthy");
        Wait.until("the dialog to close", () -> !isDialogOpen());
        assertThat(browser.findElements(By.cssSelector("img, b"))).isEmpty();
        press("Remove");
        press("Remove");
        shows("#summary", "No change logs yet");
        assertThat(served.db.query("SELECT 1 FROM pg_replication_slots WHERE database = current_database()"))
                .isEmpty();

        assertThat((List<?>) browser.executeScript("return performance.getEntriesByType('resource').map(e => e.name)"))
                .isNotEmpty()
                .allMatch(address -> address.toString().startsWith(served.uri().toString()));
        assertThat(browser.manage().logs().get("browser").getAll())
                .extracting(LogEntry::getMessage)
                .allMatch(message -> message.matches(".*status of 40[149].*"));
    }

    @Test
    void aSnapshotShowsItsProgressAndTheTimeLeft() throws Exception {
        served.db.execute(
                "CREATE TABLE orders AS SELECT n AS id, repeat('x', 200) AS note FROM generate_series(1, 100000) n",
                "ALTER TABLE orders ADD PRIMARY KEY (id)",
                "ANALYZE orders");
        browser.get(served.uri() + "#token=" + served.token);
        try (TcpProxy proxy = TcpProxy.to(served.db.port())) {
            proxy.stallAfter(3_000_000);
            assertThat(served.call("POST", "/api/changelogs", served.definition("big", proxy.port(), "orders"))
                            .status())
                    .isEqualTo(201);

            Wait.untilAsserted(
                    "the progress",
                    () -> assertThat(text("#cards"))
                            .containsPattern(
                                    "public.orders snapshot [1-9][\\d,]+ of about [\\d,]{6,7} rows, [\\d.]+ (s|min) left"));
            screenshot("snapshot");
            assertThat(browser.getCurrentUrl()).doesNotContain(served.token);
            proxy.restore();
            shows("#cards", "public.orders streaming");
            assertThat(browser.findElement(By.cssSelector(".lag .line")).getDomAttribute("d"))
                    .contains("L");
            served.close();
            served = null;
            shows("#offline", "The member does not answer");
        }
    }

    private void type(CharSequence... keys) {
        new Actions(browser).sendKeys(keys).perform();
    }

    private void press(String button) {
        Wait.until(
                "the last action to end",
                () -> browser.findElements(By.cssSelector("[aria-busy=true]")).isEmpty());
        tabTo(button);
        type(Keys.ENTER);
    }

    /** Goes to the field with a name, or the button with a text. */
    private void tabTo(String label) {
        for (int tabs = 0; tabs < MAX_TABS; tabs++) {
            type(Keys.TAB);
            if (label.equals(browser.executeScript(
                    "const e = document.activeElement; return e.tagName === 'BUTTON' ? e.textContent : e.name"))) {
                return;
            }
        }
        throw new AssertionError("The keyboard does not reach " + label + " in:\n" + text("body"));
    }

    private boolean isDialogOpen() {
        return !browser.findElements(By.cssSelector("dialog[open]")).isEmpty();
    }

    private void shows(String selector, String text) {
        Wait.untilAsserted(
                text, () -> assertThat(text(selector)).as(text("body")).contains(text));
    }

    private String text(String selector) {
        return browser.findElement(By.cssSelector(selector)).getText();
    }

    private void resize(int width) {
        browser.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 950, "deviceScaleFactor", 1, "mobile", width < 500));
    }

    private void screenshot(String name) throws IOException {
        Files.write(Path.of("target/page-" + name + ".png"), browser.getScreenshotAs(OutputType.BYTES));
    }
}
