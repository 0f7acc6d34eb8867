package dev.parley.ops.cli;

/** A command that needs its store for itself, and so is never handed to a broker that has it open. */
interface NeedsOwnProcess {}
