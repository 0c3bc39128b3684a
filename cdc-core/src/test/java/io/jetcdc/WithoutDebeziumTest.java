package io.jetcdc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jetcdc.internal.CdcSources;
import io.jetcdc.internal.spi.Capture;
import org.junit.jupiter.api.Test;

class WithoutDebeziumTest {
    @Test
    void aSourceOnDebeziumNamesTheJar() {
        Capture<?> capture = CdcSources.captureOf(
                DebeziumCdcSources.debezium("shop", "a.Connector").build());

        assertThatThrownBy(capture::check).isInstanceOfSatisfying(CdcException.class, failure -> {
            assertThat(failure.kind()).isEqualTo(CdcException.Kind.SET_UP);
            assertThat(failure.remedy()).contains("jet-cdc-debezium");
            assertThat(failure).hasMessage(failure.problem() + " Remedy: " + failure.remedy());
        });
    }
}
