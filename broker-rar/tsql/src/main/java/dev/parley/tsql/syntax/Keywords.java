package dev.parley.tsql.syntax;

import java.util.List;
import java.util.Set;

/** The words that tell where a name cannot stand and where a statement starts, since semicolons are optional. */
public final class Keywords {

    /** The reserved words that start a statement, or end the block that holds one. */
    static final Set<String> VERBS = of("""
            ALTER BACKUP BEGIN BREAK CHECKPOINT CLOSE COMMIT CONTINUE CREATE DBCC DEALLOCATE DECLARE DELETE DENY DROP
            ELSE END EXEC EXECUTE FETCH GOTO GRANT IF INSERT KILL MERGE OPEN PRINT RAISERROR RECONFIGURE RESTORE RETURN
            REVERT REVOKE ROLLBACK SAVE SELECT SET SETUSER SHUTDOWN TRUNCATE UPDATE USE WAITFOR WHILE""");

    /** The opening words of those statements whose first word is not reserved, and so may also be a name. */
    static final List<String> PHRASES = List.of(
            "SEND ON",
            "RECEIVE",
            "GET CONVERSATION",
            "MOVE CONVERSATION",
            "THROW",
            "GO",
            "BULK INSERT",
            "ENABLE TRIGGER",
            "DISABLE TRIGGER",
            "ADD SIGNATURE",
            "ADD COUNTER SIGNATURE");

    private static final Set<String> CLAUSES = of("""
            ALL AND ANY AS ASC AUTHORIZATION BETWEEN BY CASE COLLATE CROSS DEFAULT DESC DISTINCT ESCAPE EXCEPT EXISTS FOR
            FROM FULL GROUP HAVING IN INNER INTERSECT INTO IS JOIN LEFT LIKE NOT NULL OFF ON OPTION OR ORDER OUTER OVER
            PIVOT RIGHT SCHEMA TABLE THEN TO TOP UNION VALUES WHEN WHERE WITH""");

    private Keywords() {}

    public static Set<String> of(String words) {
        return Set.of(words.strip().split("\\s+"));
    }

    static boolean isReserved(String key) {
        return VERBS.contains(key) || CLAUSES.contains(key);
    }
}
