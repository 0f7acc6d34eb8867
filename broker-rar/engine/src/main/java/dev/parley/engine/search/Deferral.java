package dev.parley.engine.search;

import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** Skipped messages that are read again together. */
final class Deferral {

    final RankRanges ranks = new RankRanges();

    /** How many messages have been added. */
    int messages;

    /** The groups whose later messages must wait for these. */
    final List<UUID> groups = new ArrayList<>(1);

    /** If a transaction of this node holds the groups: the part of the ranks that it has not read itself. */
    final RankRanges unreadByHolder = new RankRanges();
}
