package dev.parley.engine.poison;

/** What a transaction's thread has run out of. The application may have caught the failure that said so. */
enum Shortage {
    NONE,
    CONNECTIONS,
    HEAP
}
