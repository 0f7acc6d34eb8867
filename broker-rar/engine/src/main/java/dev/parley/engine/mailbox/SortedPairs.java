package dev.parley.engine.mailbox;

import java.util.List;

/** For each key, a sorted set of members. A key with no member is not kept. Immutable, and as cheap to change as a {@link SortedTree}. */
final class SortedPairs<K extends Comparable<K>, M extends Comparable<M>> {

    private final SortedTree<K, SortedTree<M, M>> members;

    SortedPairs() {
        this(new SortedTree<>());
    }

    private SortedPairs(SortedTree<K, SortedTree<M, M>> members) {
        this.members = members;
    }

    List<K> keys() {
        return members.keys();
    }

    List<M> membersOf(K key) {
        return of(key).keys();
    }

    int countOf(K key) {
        return of(key).size();
    }

    SortedPairs<K, M> with(K key, M member) {
        return new SortedPairs<>(members.with(key, of(key).with(member, member)));
    }

    SortedPairs<K, M> without(K key, M member) {
        SortedTree<M, M> rest = of(key).without(member);
        return new SortedPairs<>(rest.size() == 0 ? members.without(key) : members.with(key, rest));
    }

    private SortedTree<M, M> of(K key) {
        return members.find(key).orElseGet(SortedTree::new);
    }
}
