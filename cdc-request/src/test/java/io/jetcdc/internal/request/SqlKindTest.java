package io.jetcdc.internal.request;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlKindTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /* insert */ SELECT 1 | READ
            (select 1) union (select 2) | READ
            /* load order */ Insert into t values (1) | WRITE
            with x as (select 1) update t set a = 1 | WRITE
            with x as (delete from t returning 1) select 1 | WRITE
            with x as (select 1 for update) select 1 | READ
            {? = call f()} | OTHER_WRITE
            start transaction | BEGIN
            commit | END
            rollback work | END
            commit and chain | OTHER
            rollback to s | OTHER
            rollback work to savepoint s | OTHER
            vacuum | OTHER
            1 | OTHER
            """)
    void classifies(String sql, SqlKind kind) {
        assertThat(SqlKind.of(sql)).isEqualTo(kind);
    }
}
