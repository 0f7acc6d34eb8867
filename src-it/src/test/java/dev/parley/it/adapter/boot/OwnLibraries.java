package dev.parley.it.adapter.boot;

import jakarta.annotation.PostConstruct;
import jakarta.ejb.Singleton;
import jakarta.ejb.Startup;
import java.sql.Connection;
import java.sql.SQLException;
import org.antlr.v4.runtime.RuntimeMetaData;
import org.sqlite.SQLiteDataSource;

/** Prints the versions of two libraries that the application bundles, and that Parley uses too. */
@Singleton
@Startup
public class OwnLibraries {
    @PostConstruct
    void start() {
        try (Connection memory = new SQLiteDataSource().getConnection()) {
            System.out.println("ANTLR " + RuntimeMetaData.getRuntimeVersion() + ", SQLite "
                    + memory.getMetaData().getDatabaseProductVersion());
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
