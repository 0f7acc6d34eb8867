package dev.parley.admin.command;

/** Marks a command that needs exclusive use of its store, and so is never sent to a running broker. */
interface NeedsOwnProcess {}
