package io.jetcdc.internal.spi.url;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.jetcdc.internal.spi.NameFilter;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypedNamesTest {
    private static final List<String> TABLES = List.of(
            "public.orders",
            "public.Orders",
            "old.orders",
            "public.order-lines",
            "public.order_lines",
            "public.Order Items",
            "public.a$b",
            "public.a",
            "public.b",
            "public.a,b",
            "public.x (old)",
            "public.x*\"y",
            "my-app.o'clock",
            "public.Zoë");

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            orders                     ; public.orders|public.Orders|old.orders
            order-lines                ; public.order-lines
            Order Items                ; public.Order Items
            'Order Items'              ; public.Order Items
            "Order Items"              ; public.Order Items
            `Order Items`              ; public.Order Items
            public."Order Items"       ; public.Order Items
            "public"."Orders"          ; public.Orders
            a$b                        ; public.a$b
            public.a$b                 ; public.a$b
            shop.public.a$b            ; public.a$b
            shop.old.orders            ; old.orders
            "shop"."old"."orders"      ; old.orders
            other.old.orders           ; ~~
            a,b                        ; public.a|public.b
            a , old.orders             ; old.orders|public.a
            "a,b"                      ; public.a,b
            x (old)                    ; public.x (old)
            "x*""y"                    ; public.x*"y
            my-app.o'clock             ; my-app.o'clock
            ZOË                        ; public.Zoë
            a|b                        ; public.a|public.b
            old.*                      ; old.orders
            old.orders$                ; old.orders
            public.order.lines         ; public.order-lines|public.order_lines
            public\\.[ab]{1,1}         ; public.a|public.b
            """)
    void matchesWhatWasMeant(String typed, String expected) {
        String[] patterns = TypedNames.TABLES.patterns(TypedNames.split("--table", List.of(typed)), "shop");
        NameFilter filter = new NameFilter(NameFilter.compile("tables", patterns), List.of());

        assertThat(String.join("|", TABLES.stream().filter(filter::keeps).toList()))
                .isEqualTo(expected);
    }

    /** A saved state has its columns' patterns, and reads its tables again if their text changes. */
    @Test
    void plainColumnsKeepTheirPatterns() {
        assertThat(TypedNames.COLUMNS.patterns(List.of("total", "orders.total", "public.orders.total"), "shop"))
                .containsExactly(".*\\.total", ".*\\.orders\\.total", "public.orders.total");
    }

    @Test
    void refusesWhatIsNeitherNameNorPattern() {
        for (String typed : List.of("*", "a,", "a(b")) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> TypedNames.split("--table", List.of(typed)))
                    .withMessageStartingWith("--table");
        }
    }
}
