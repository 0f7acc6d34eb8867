package dev.parley.it.postgres.app;

import dev.parley.it.crash.app.ObservedResource;
import dev.parley.it.crash.app.Step;
import jakarta.annotation.Resource;
import jakarta.ejb.Stateless;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.RollbackException;
import jakarta.transaction.SystemException;
import jakarta.transaction.TransactionManager;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;
import javax.sql.DataSource;

/** Does a task in the caller's transaction. A task's text starts with its name. */
@Stateless
public class Tasks {
    private static final String SHOP = "java:/ShopDS";

    /** Whether the tasks that ask for a crash are held for one. A restart disarms them. */
    static volatile boolean armed;

    @Resource(lookup = SHOP)
    DataSource shop;

    @Resource(lookup = "java:/OtherDS")
    DataSource other;

    @Resource(lookup = "java:/TransactionManager")
    TransactionManager transactions;

    @PersistenceContext(unitName = "shop")
    EntityManager shopEntities;

    @PersistenceContext(unitName = "other")
    EntityManager otherEntities;

    public void run(String text, int attempt, Runnable send) {
        Task task = Task.valueOf(text.substring(0, text.indexOf('-')));
        Note note = new Note(text, attempt);
        if (task == Task.JPA_CALLBACK) {
            note.whenStored = send;
        } else {
            send.run();
        }
        switch (task) {
            case JPA, JPA_CALLBACK -> shopEntities.persist(note);
            case OTHER_JPA -> otherEntities.persist(note);
            case OTHER_JDBC -> insert(other, note);
            default -> insert(shop, note);
        }
        if (task == Task.SWALLOW && attempt == 1) {
            failQuietly();
        }
        if (armed && (task == Task.HALT_UNDECIDED || task == Task.HALT_DECIDED)) {
            holdForCrash(task, text);
        }
    }

    public void sendFromSql(UUID handle, String text) {
        try (Connection connection = shop.getConnection();
                PreparedStatement send = connection.prepareStatement("SELECT parley.send(?, 'DEFAULT', ?)")) {
            send.setObject(1, handle);
            send.setString(2, text);
            send.execute();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private void holdForCrash(Task task, String text) {
        try {
            transactions
                    .getTransaction()
                    .enlistResource(
                            task == Task.HALT_DECIDED
                                    ? new ObservedResource.First(
                                            null, SHOP, ObservedResource.holdAt(Step.BEFORE_COMMIT, text))
                                    : new ObservedResource(
                                            null, SHOP, ObservedResource.holdAt(Step.BEFORE_PREPARE, text)));
        } catch (RollbackException | SystemException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void insert(DataSource database, Note note) {
        try (Connection connection = database.getConnection();
                PreparedStatement insert = connection.prepareStatement("INSERT INTO note VALUES (?, ?)")) {
            insert.setString(1, note.text);
            insert.setInt(2, note.attempt);
            insert.executeUpdate();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private void failQuietly() {
        try (Connection connection = shop.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("SELECT 1 / 0");
        } catch (SQLException e) {
            System.out.println("Swallowed " + e);
        }
    }
}
