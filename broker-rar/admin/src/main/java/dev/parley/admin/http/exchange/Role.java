package dev.parley.admin.http.exchange;

/** What a token allows. */
public enum Role {
    /** Sees everything, and may repair. */
    ADMIN,
    /** Changes nothing, and sees nothing that could quote a body. */
    READ_ONLY
}
