package dev.parley.admin.http;

/** What a token allows. */
enum Role {
    /** Sees everything, and may repair. */
    ADMIN,
    /** Changes nothing, and sees nothing that could quote a body. */
    READ_ONLY
}
