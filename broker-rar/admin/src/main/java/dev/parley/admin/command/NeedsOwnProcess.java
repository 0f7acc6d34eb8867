package dev.parley.admin.command;

/** A command that needs its store for itself, and so is never handed to a broker that has it open. */
interface NeedsOwnProcess {}
