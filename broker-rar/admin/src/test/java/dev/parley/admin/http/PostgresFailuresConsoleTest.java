package dev.parley.admin.http;

class PostgresFailuresConsoleTest extends FailuresConsoleTest {

    @Override
    boolean isOnPostgres() {
        return true;
    }
}
