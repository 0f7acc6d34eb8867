package dev.parley.it.postgres.app;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.PostPersist;
import jakarta.persistence.Transient;

@Entity
public class Note {
    public static final String TABLE = "CREATE TABLE note (text text, attempt int)";

    @Id
    String text;

    int attempt;

    @Transient
    Runnable whenStored = () -> {};

    protected Note() {}

    Note(String text, int attempt) {
        this.text = text;
        this.attempt = attempt;
    }

    @PostPersist
    void stored() {
        whenStored.run();
    }
}
