package io.jetcdc.internal.model.mapping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class DocumentObjectsTest {
    record Item(int id, @JsonProperty("made_at") Instant made, List<BigDecimal> prices) {}

    public static class Bean {
        public long count = 3;
        private String note;

        public void setNote(String note) {
            this.note = "set " + note;
        }
    }

    private static Object read(Class<?> type, String document) {
        return new DocumentObjects(new Converters(), JavaType.of(type)).read(document);
    }

    @Test
    void recordsAndBeansGetOurConversions() {
        assertThat(read(Item.class, "{\"made_at\": \"2024-01-02 03:04:05\", \"id\": \"7\", \"prices\": [1.10]}"))
                .isEqualTo(new Item(7, Instant.parse("2024-01-02T03:04:05Z"), List.of(new BigDecimal("1.10"))));
        assertThat(read(Item.class, "{\"id\": null}")).isEqualTo(new Item(0, null, null));
        Bean bean = (Bean) read(Bean.class, "{\"note\": \"a\"}");
        assertThat(bean.note + " " + bean.count).isEqualTo("set a 3");
    }

    @Test
    void anExactNameWinsOverOneInAnotherStyle() {
        assertThat(read(Item.class, "{\"id\": 1, \"_id\": \"abc\"}")).isEqualTo(new Item(1, null, null));
        assertThat(read(Item.class, "{\"ID\": 2}")).isEqualTo(new Item(2, null, null));
    }

    @Test
    void aMisfitNamesItsField() {
        assertThatThrownBy(() -> read(Item.class, "{\"id\": \"x\"}"))
                .hasMessageStartingWith("id does not fit the field Item.id");
    }
}
