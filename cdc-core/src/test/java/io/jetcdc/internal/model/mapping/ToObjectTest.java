package io.jetcdc.internal.model.mapping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.jetcdc.ParsingException;
import io.jetcdc.RecordPart;
import io.jetcdc.internal.model.record.RowPart;
import io.jetcdc.internal.model.row.Absent;
import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.model.row.ValueType;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.logging.Logger;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

class ToObjectTest {
    private static final TableSchema CUSTOMERS = new TableSchema(
            new TableId("shop", "shop", "customers"),
            List.of(
                    Column.of("id", ValueType.INT, "int"),
                    Column.of("first_name", ValueType.STRING, "text"),
                    Column.of("E Mail", ValueType.STRING, "text")),
            0);
    private static final RecordPart ANNE = row(7, "Anne", "a@example.org");

    private static RecordPart row(Object... values) {
        return new RowPart(CUSTOMERS, values, false);
    }

    record Customer(long id, String firstName, String email) {}

    @Test
    void fillsARecordWhateverTheStyleOfTheNames() {
        assertThat(ANNE.toObject(Customer.class)).isEqualTo(new Customer(7, "Anne", "a@example.org"));
    }

    static class Entity<K> {
        public K id;
    }

    static class Bean extends Entity<Long> {
        private String name;
        private String email = "initial";

        public Bean setFirstName(String value) {
            name = "set:" + value;
            return this;
        }

        public String getEmail() {
            return email;
        }
    }

    @Test
    void fillsSettersAndFieldsOfABeanAndItsGenericParent() {
        Bean bean = ANNE.toObject(Bean.class);
        assertThat(List.of(bean.id, bean.name, bean.email)).containsExactly(7L, "set:Anne", "a@example.org");
    }

    @Test
    void nullIsSetButAValueThatWasNotSentIsNot() {
        assertThat(row(7, "Anne", null).toObject(Bean.class).email).isNull();
        assertThat(row(7, "Anne", Absent.VALUE).toObject(Bean.class).email).isEqualTo("initial");
        assertThat(row(7, Absent.VALUE, Absent.VALUE).toObject(Customer.class)).isEqualTo(new Customer(7, null, null));
    }

    @Test
    void aKeyFillsOnlyItsColumnsOrASingleValue() {
        RecordPart key = new RowPart(CUSTOMERS, new Object[] {7, "Anne", "x"}, true);
        assertThat(key.toObject(Customer.class)).isEqualTo(new Customer(7, null, null));
        assertThat(key.toObject(Long.class)).isEqualTo(7L);
        assertThat(key.toObject(Map.class)).isEqualTo(Map.of("id", 7));
        assertThatThrownBy(() -> ANNE.toObject(Long.class)).hasMessageContaining("3 columns");
    }

    @Test
    void aRecordWithNoRowGivesNull() {
        assertThat(new RowPart(CUSTOMERS, null, false).toObject(Customer.class)).isNull();
    }

    public record Renamed(
            @JsonProperty("id") int number,
            @JsonAlias({"forename", "first_name"}) String given,
            @JsonIgnore String email) {}

    @Test
    void honoursNamesAliasesAndIgnores() {
        assertThat(ANNE.toObject(Renamed.class)).isEqualTo(new Renamed(7, "Anne", null));
    }

    @JsonIgnoreProperties("E Mail")
    static final class Created {
        final int number;
        final Map<String, Object> rest = new TreeMap<>();

        private Created(int number) {
            this.number = number;
        }

        @JsonCreator
        static Created of(@JsonProperty("id") int number) {
            return new Created(number);
        }

        @JsonAnySetter
        void other(String name, Object value) {
            rest.put(name, value);
        }
    }

    @Test
    void honoursCreatorsAndTheAnySetter() {
        Created created = ANNE.toObject(Created.class);
        assertThat(created.number).isEqualTo(7);
        assertThat(created.rest).isEqualTo(Map.of("first_name", "Anne"));
    }

    @Test
    void honoursAJobsOwnAnnotationsAndLetsItsClassLoaderGo() throws Exception {
        WeakReference<ClassLoader> loader = mapInOwnLoader();
        Awaitility.await().until(() -> {
            System.gc();
            return loader.get() == null;
        });
    }

    private static WeakReference<ClassLoader> mapInOwnLoader() throws Exception {
        URL[] jars = {
            Renamed.class.getProtectionDomain().getCodeSource().getLocation(),
            JsonProperty.class.getProtectionDomain().getCodeSource().getLocation()
        };
        try (URLClassLoader loader = new URLClassLoader(jars, ClassLoader.getPlatformClassLoader())) {
            Class<?> type = loader.loadClass(JobBean.class.getName());
            assertThat(type.getField("given").get(ANNE.toObject(type))).isEqualTo("Anne");
            return new WeakReference<>(loader);
        }
    }

    record Stray(int id, String nickname) {}

    @Test
    void warnsOnceOfAFieldWithNoColumnAndOfNullInAPrimitive() {
        List<String> warnings = new ArrayList<>();
        Logger logger = Logger.getLogger(RowMapper.class.getName());
        logger.setFilter(entry -> !warnings.add(entry.getMessage()));
        try {
            for (int i = 0; i < 3; i++) {
                assertThat(row(null, "Anne", "x").toObject(Stray.class)).isEqualTo(new Stray(0, null));
            }
        } finally {
            logger.setFilter(null);
        }
        assertThat(warnings).hasSize(2);
        assertThat(warnings.get(0)).contains("shop.customers", "Stray.nickname");
        assertThat(warnings.get(1)).contains("NULL", "Stray.id");
    }

    record Narrow(byte id) {}

    record Required(@JsonProperty(required = true) String nickname) {}

    record Picky(int id) {
        Picky {
            throw new IllegalStateException("never");
        }
    }

    class Inner {}

    @Test
    void errorsNameTableColumnAndField() {
        assertThatThrownBy(() -> row(300, "", "").toObject(Narrow.class))
                .isInstanceOf(ParsingException.class)
                .hasMessageContainingAll("shop.customers", "id does not fit", "Narrow.id", "'300' is outside");
        assertThatThrownBy(() -> ANNE.toObject(Required.class)).hasMessageContaining("Required.nickname");
        assertThatThrownBy(() -> ANNE.toObject(Picky.class))
                .isInstanceOf(ParsingException.class)
                .hasCauseInstanceOf(IllegalStateException.class);
        assertThatThrownBy(() -> ANNE.toObject(Inner.class)).hasMessageContaining("static class");
    }

    @Test
    void twoColumnsThatMatchLooselyAreRefused() {
        TableSchema twins = new TableSchema(
                CUSTOMERS.id(),
                List.of(
                        Column.of("first_name", ValueType.STRING, "text"),
                        Column.of("FirstName", ValueType.STRING, "text")));
        assertThatThrownBy(() -> new RowPart(twins, new Object[] {"a", "b"}, false).toObject(Bean.class))
                .hasMessageContaining("both first_name and FirstName");
    }
}
