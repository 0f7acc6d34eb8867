package dev.parley.engine.search;

import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.listing.Listing;
import dev.parley.engine.request.MessageFilter;
import dev.parley.engine.work.Candidate;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * What a search looks for, and how its caller takes what it finds.
 *
 * @param paced whether the caller pauses between a message's attempts by default
 * @param read reads the next messages of a dialog that has been locked
 * @param admit gives those of the read messages that the caller may have now
 * @param claim takes any free group instead, at a cost that does not depend on the size of the locked ones. It is
 *     empty if the search must go on.
 */
public record Search(
        Listing listing,
        MessageFilter filter,
        boolean paced,
        Function<HeldDialog, List<Candidate>> read,
        UnaryOperator<List<Candidate>> admit,
        Function<OfferCheck, Optional<List<Candidate>>> claim) {}
