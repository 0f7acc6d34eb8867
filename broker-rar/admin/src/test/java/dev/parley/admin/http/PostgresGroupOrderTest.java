package dev.parley.admin.http;

class PostgresGroupOrderTest extends GroupOrderTest {

    @Override
    boolean isOnPostgres() {
        return true;
    }
}
