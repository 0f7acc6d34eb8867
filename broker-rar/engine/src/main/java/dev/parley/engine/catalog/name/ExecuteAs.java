package dev.parley.engine.catalog.name;

/** The EXECUTE AS clause of a queue, which says whom its listeners run as. */
public sealed interface ExecuteAs {

    /** A clause that names no user. */
    enum Keyword implements ExecuteAs {
        /** The broker's owner. When another user writes SELF, that user's name is stored instead. */
        SELF,
        /** Whoever owns the queue when a listener runs. */
        OWNER;

        @Override
        public String sql() {
            return name();
        }
    }

    /** A user, by name. */
    record User(String name) implements ExecuteAs {
        @Override
        public String sql() {
            return QualifiedName.literal(name);
        }
    }

    /** What follows EXECUTE AS in a statement. The catalog stores this text, so it must not change. */
    String sql();

    /**
     * Reads what {@link #sql()} wrote.
     *
     * @throws IllegalArgumentException for any other text
     */
    static ExecuteAs parse(String sql) {
        if (sql.length() > 1 && sql.startsWith("'") && sql.endsWith("'")) {
            return new User(sql.substring(1, sql.length() - 1).replace("''", "'"));
        }
        return Keyword.valueOf(sql);
    }
}
