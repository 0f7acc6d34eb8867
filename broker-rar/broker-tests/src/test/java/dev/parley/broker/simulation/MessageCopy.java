package dev.parley.broker.simulation;

/** A message in one of the places that it can be: with its sender, or with one receiver. It leaves that place once. */
final class MessageCopy {
    enum Fate {
        UNSEEN,
        WAITING,
        RECEIVED,
        SET_ASIDE,
        /** Destroyed, or passed on to its next place. */
        GONE
    }

    private final Object name;
    private Fate fate;
    private boolean found;

    MessageCopy(Object name, Fate fate) {
        this.name = name;
        this.fate = fate;
    }

    boolean is(Fate some) {
        return fate == some;
    }

    /** Records that the current audit has found this copy in the store. */
    void found() {
        Discrepancy.unless(!found, name, "is stored twice");
        become(Fate.WAITING);
        found = true;
    }

    boolean wasFound() {
        return found;
    }

    void become(Fate next) {
        if (fate != Fate.UNSEEN && fate != Fate.WAITING) {
            throw new Discrepancy(name, "is " + next + " after it was " + fate);
        }
        fate = next;
    }

    /** Ends an audit. Returns whether the copy has left the store unexplained since the one before. */
    boolean hasJustGone() {
        boolean gone = fate == Fate.WAITING && !found;
        found = false;
        if (gone) {
            fate = Fate.GONE;
        }
        return gone;
    }
}
