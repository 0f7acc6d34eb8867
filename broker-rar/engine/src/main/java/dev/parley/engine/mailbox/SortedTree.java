package dev.parley.engine.mailbox;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An immutable sorted map, as a tree that is balanced by height. A changed copy shares all but one path with the
 * original, so a change costs as little as a search.
 */
final class SortedTree<K extends Comparable<K>, V> {

    private record Node<K, V>(
            K key,
            V value,
            @Nullable Node<K, V> left,
            @Nullable Node<K, V> right,
            int height,
            int size) {

        Node<K, V> over(@Nullable Node<K, V> lower, @Nullable Node<K, V> higher) {
            return new Node<>(
                    key,
                    value,
                    lower,
                    higher,
                    1 + Math.max(heightOf(lower), heightOf(higher)),
                    1 + sizeOf(lower) + sizeOf(higher));
        }
    }

    private final @Nullable Node<K, V> root;

    SortedTree() {
        this(null);
    }

    private SortedTree(@Nullable Node<K, V> root) {
        this.root = root;
    }

    int size() {
        return sizeOf(root);
    }

    Optional<V> find(K key) {
        Node<K, V> node = root;
        while (node != null) {
            int order = key.compareTo(node.key());
            if (order == 0) {
                return Optional.of(node.value());
            }
            node = order < 0 ? node.left() : node.right();
        }
        return Optional.empty();
    }

    SortedTree<K, V> with(K key, V value) {
        return new SortedTree<>(put(root, new Node<>(key, value, null, null, 1, 1)));
    }

    SortedTree<K, V> without(K key) {
        return new SortedTree<>(remove(root, key));
    }

    /** In the order of their keys. */
    List<V> values() {
        List<V> values = new ArrayList<>(size());
        visit(root, null, node -> values.add(node.value()));
        return Collections.unmodifiableList(values);
    }

    List<K> keys() {
        List<K> keys = new ArrayList<>(size());
        visit(root, null, node -> keys.add(node.key()));
        return Collections.unmodifiableList(keys);
    }

    /** The values from a key on, up to the first whose key is not wanted. */
    List<V> valuesFrom(K first, Predicate<K> wanted) {
        List<V> values = new ArrayList<>();
        visit(root, first, node -> wanted.test(node.key()) && values.add(node.value()));
        return Collections.unmodifiableList(values);
    }

    /** Returns false once the visitor has. */
    private boolean visit(@Nullable Node<K, V> node, @Nullable K first, Predicate<Node<K, V>> visitor) {
        if (node == null) {
            return true;
        }
        boolean before = first != null && node.key().compareTo(first) < 0;
        return (before || (visit(node.left(), first, visitor) && visitor.test(node)))
                && visit(node.right(), first, visitor);
    }

    private Node<K, V> put(@Nullable Node<K, V> node, Node<K, V> added) {
        if (node == null) {
            return added;
        }
        int order = added.key().compareTo(node.key());
        if (order == 0) {
            return added.over(node.left(), node.right());
        }
        return order < 0
                ? balanced(node, put(node.left(), added), node.right())
                : balanced(node, node.left(), put(node.right(), added));
    }

    private @Nullable Node<K, V> remove(@Nullable Node<K, V> node, K key) {
        if (node == null) {
            return null;
        }
        int order = key.compareTo(node.key());
        if (order != 0) {
            return order < 0
                    ? balanced(node, remove(node.left(), key), node.right())
                    : balanced(node, node.left(), remove(node.right(), key));
        }
        Node<K, V> next = node.right();
        if (next == null) {
            return node.left();
        }
        while (next.left() != null) {
            next = next.left();
        }
        return balanced(next, node.left(), remove(node.right(), next.key()));
    }

    /** Joins two subtrees whose heights differ by two at most. */
    private Node<K, V> balanced(Node<K, V> middle, @Nullable Node<K, V> left, @Nullable Node<K, V> right) {
        if (left != null && left.height() > heightOf(right) + 1) {
            if (heightOf(left.left()) >= heightOf(left.right())) {
                return left.over(left.left(), middle.over(left.right(), right));
            }
            Node<K, V> inner = requireNonNull(left.right());
            return inner.over(left.over(left.left(), inner.left()), middle.over(inner.right(), right));
        }
        if (right != null && right.height() > heightOf(left) + 1) {
            if (heightOf(right.right()) >= heightOf(right.left())) {
                return right.over(middle.over(left, right.left()), right.right());
            }
            Node<K, V> inner = requireNonNull(right.left());
            return inner.over(middle.over(left, inner.left()), right.over(inner.right(), right.right()));
        }
        return middle.over(left, right);
    }

    private static int heightOf(@Nullable Node<?, ?> node) {
        return node == null ? 0 : node.height();
    }

    private static int sizeOf(@Nullable Node<?, ?> node) {
        return node == null ? 0 : node.size();
    }
}
