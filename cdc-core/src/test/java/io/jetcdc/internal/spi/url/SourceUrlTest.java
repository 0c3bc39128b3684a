package io.jetcdc.internal.spi.url;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.jetcdc.internal.spi.url.SourceUrl.Address;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SourceUrlTest {

    @Test
    void readsEveryPart() {
        assertThat(SourceUrl.parse("MySQL://me@corp@db_1:3307,[::1]/a%2Fb+c?x=1%262&y="))
                .isEqualTo(new SourceUrl(
                        "mysql",
                        "me@corp",
                        List.of(new Address("db_1", 3307), new Address("[::1]", null)),
                        "a/b+c",
                        Map.of("x", "1&2", "y", "")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:postgresql://h/db?user=cdc",
                "postgresql://cdc@h/db/",
                "postgresql://cdc@h/db/?user=cdc&",
                "postgresql+psycopg2://h?dbname=db&user=cdc"
            })
    void readsWhatOtherClientsTake(String url) {
        assertThat(SourceUrl.parse(url)).isEqualTo(SourceUrl.parse("postgresql://cdc@h/db"));
    }

    @Test
    void namesAMissingPart() {
        SourceUrl url = SourceUrl.parse("postgres://host/");
        assertThatIllegalArgumentException().isThrownBy(url::requireUser).withMessageContaining("no user");
        assertThatIllegalArgumentException().isThrownBy(url::requireDatabase).withMessageContaining("no database");
    }

    @Test
    void printsNoParameters() {
        assertThat(SourceUrl.parse("postgres://u@h:1/d?database.sslpassword=s3cret"))
                .hasToString("postgres://u@h:1/d");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mysql://u:s3cret@h/d",
                "mysql://u:s3cret/x@h/d",
                "mysql://u:12/s3cret@h",
                "mysql://u:s3cret?x@h/d",
                "mysql://u@h/d?password=s3cret",
                "mysql://u@h/d?database.password=s3cret",
                "mysql://u@h/d?s3cret",
                "mysql://u@h/%s3cret",
                "mysql://u:s3cret",
                "mysql://u@h:65536/d",
                "mysql://u@h,/d",
                "mysql://u@h/d?user=s3cret",
                "s3cret",
                ""
            })
    void refusesWithoutRepeatingTheText(String url) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> SourceUrl.parse(url))
                .withMessageNotContaining("s3cret")
                .withNoCause();
    }
}
