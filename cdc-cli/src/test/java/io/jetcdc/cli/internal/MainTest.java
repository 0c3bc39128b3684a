package io.jetcdc.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.config.Config;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

/** Usage and its errors. The commands meet real servers in the distribution's tests. */
class MainTest {

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @Test
    void helpListsTheCommands() {
        assertThat(run("--help")).isZero();
        assertThat(out.toString()).contains("check", "tail", "member", "submit", "changelog", "refresh", "verify");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -v                                             | Missing required subcommand
            tial                                           | tail
            check                                          | Missing required parameter: 'URL'
            check localhost                                | scheme://user@host:port/database
            check oracle://u@h/d                           | No source knows oracle://
            check mysql://u:s3cret@h/d                     | JET_CDC_PASSWORD
            mysql://u:s3cret@h/d                           | mysql://u:***@h/d
            tail mysql://u@h/d --no-snapshot --snapshot-only | keep one
            submit absent.jar --flag-of-the-job            | There is no file absent.jar
            submit --cluster a:b:c pom.xml                 | host:port
            member --port 70000                            | from 1 to 65535
            member --http 70000                            | --http takes PORT or HOST:PORT
            member --http localhost                        | --http takes PORT or HOST:PORT
            member --secrets absent                        | there is no folder absent
            member --secret-env JET_CDC_ABSENT             | JET_CDC_ABSENT is not set
            member --logging absent                        | there is no file absent
            member --config absent.yaml                    | there is no file absent.yaml
            """)
    void wrongUsageExitsWithTwoAndSaysWhy(String command, String message) {
        assertThat(run(command)).isEqualTo(2);
        assertThat(err.toString()).contains(message).doesNotContain("s3cret", "\tat ");
        assertThat(out.toString()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"--cluster-name=a", "--port=5999", "--config=../distribution/src/main/config/hazelcast.yaml"})
    void aMemberKeepsToLoopback(String option) throws IOException {
        Config config = CommandLine.populateCommand(new MemberCommand(), option).config();
        assertThat(config.getProperty("hazelcast.phone.home.enabled")).isEqualTo("false");
        assertThat(config.getProperty("hazelcast.socket.bind.any")).isEqualTo("false");
        assertThat(config.getNetworkConfig().getInterfaces().getInterfaces()).containsExactly("127.0.0.1");
        assertThat(config.getNetworkConfig().getJoin().getMulticastConfig().isEnabled())
                .isFalse();
        assertThat(config.getNetworkConfig().getJoin().getAutoDetectionConfig().isEnabled())
                .isFalse();
    }

    private int run(String command) {
        return Main.run(new PrintWriter(out), new PrintWriter(err), command.split(" "));
    }
}
