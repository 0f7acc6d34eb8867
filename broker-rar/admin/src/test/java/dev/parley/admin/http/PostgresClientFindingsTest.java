package dev.parley.admin.http;

class PostgresClientFindingsTest extends ClientFindingsTest {
    @Override
    boolean isOnPostgres() {
        return true;
    }
}
