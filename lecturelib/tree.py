"""The one tree type that everything else grows, prunes and draws."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from typing import Any

import numpy as np

from . import blackboard, checks, text, treefile
from .build import odd_ties
from .node import Node, downward, fold
from .node import replace as replace_nodes
from .routing import Router
from .sample import Sample, encode_features, with_target


@dataclass(frozen=True, eq=False, repr=False)
class Tree:
    """An immutable decision tree. Every node keeps its counts, so pruning needs no data set."""

    root: Node
    classes: tuple[Any, ...] | None  # sorted; None in a regression tree
    columns: tuple[str, ...]  # the order in which an array's columns are read
    notes: tuple[str, ...] = ()  # edits made by hand, which drawings own up to

    @classmethod
    def from_dict(cls, description: Mapping[str, Any]) -> "Tree":
        """A tree as one would write it on a blackboard: see `lecturelib.blackboard`."""
        return cls(*blackboard.read(description))

    def to_dict(self) -> dict[str, Any]:
        return blackboard.write(self.root, self.classes)

    @classmethod
    def from_sklearn(cls, fitted: Any) -> "Tree":
        """A fitted scikit-learn decision tree, which predicts exactly as before."""
        from .sklearn_trees import convert

        return cls(*convert(fitted))

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Tree":
        return cls(*treefile.load(path))

    def save(self, path: str | PathLike[str]) -> None:
        """Write versioned JSON. A failed save leaves any earlier file as it was."""
        treefile.save(treefile.flatten(self.root, self.classes, self.columns, self.notes), path)

    @property
    def n_nodes(self) -> int:
        return self.root.n_nodes

    @property
    def n_leaves(self) -> int:
        return self.root.n_leaves

    @property
    def depth(self) -> int:
        return fold(self.root, lambda node, depths: 1 + max(depths, default=-1))

    @property
    def errors(self) -> float:
        """Misclassified training rows; in a regression tree, the sum of squared errors."""
        return _tidy(self.root.errors)

    @property
    def holdout_errors(self) -> float:
        if self.root.holdout is None:
            raise ValueError("this tree has no holdout counts: give it rows, with tree.with_holdout(X, y)")
        return _tidy(self.root.holdout_errors)

    def nodes(self) -> Iterator[Node]:
        """Each node before its children, left to right."""
        return downward(self.root)

    def node(self, key: int | str | Node) -> Node:
        """The node with this id, or the only one that tests this column."""
        if isinstance(key, str):
            found = [node for node in self.nodes() if node.children and node.name == key]
            if len(found) != 1:
                hint = ": name one by its id" if found else ""
                raise ValueError(f"{len(found) or 'no'} nodes test {key!r}{hint}")
            return found[0]
        key = key.id if isinstance(key, Node) else key
        if not isinstance(key, Hashable) or key not in self._by_id:
            raise ValueError(f"the tree has no node with id {key!r}")
        return self._by_id[key]

    def cut(self, keys: Any) -> "Tree":
        """The pruning in which these nodes are leaves. Give one key, or several."""
        several = isinstance(keys, Iterable) and not isinstance(keys, str | Node)
        ids = {self.node(key).id for key in (keys if several else [keys])}
        return self.with_root(
            replace_nodes(self.root, lambda node: node.as_leaf() if node.id in ids else None)
        )

    def with_root(self, root: Node) -> "Tree":
        return replace(self, root=root)

    def outline(self) -> str:
        """The tree on one line, such as X1(X2(1,0),1)."""
        return fold(self.root, lambda node, parts: f"{node.name}({','.join(parts)})" if parts else node.name)

    def to_text(self, digits: int = 6) -> str:
        """One indented line for each branch. `digits=17` gives thresholds in full."""
        return text.indented(self.root, self.classes is None, digits)

    def to_rules(self, digits: int = 6) -> str:
        """One if-then line for each leaf."""
        return text.rules(self.root, self.classes is None, digits)

    def predict(self, X: Any) -> np.ndarray:
        """A label for each row. DataFrames are read by column name, arrays in the order of `columns`."""
        mixed = self.router.mix(self.encode(X), self.votes)
        if self.classes is None:
            return mixed[:, 0]
        same_type = len({type(label) for label in self.classes}) == 1
        return np.array(self.classes, dtype=None if same_type else object)[mixed.argmax(axis=1)]

    def predict_proba(self, X: Any) -> np.ndarray:
        """For each row, the training share of each of `classes` at the leaves that it reaches."""
        if self.classes is None:
            raise ValueError("a regression tree has no class probabilities")
        return self.router.mix(self.encode(X), self._proportions)

    def error_rate(self, X: Any, y: Any) -> float:
        """The share of these rows predicted wrongly; for regression, the mean squared error."""
        sample = self.encode(X, checks.labels(y))
        mixed = self.router.mix(sample, self.votes)
        if self.classes is None or sample.classes is None:
            return float(np.mean((mixed[:, 0] - sample.y) ** 2))
        position = np.array([sample.classes.index(label) for label in self.classes])
        return float(np.mean(position[mixed.argmax(axis=1)] != sample.y))

    def with_holdout(self, X: Any, y: Any) -> "Tree":
        """The same tree, with these rows counted at every node as its holdout set."""
        sample = self.encode(X, checks.labels(y))
        return self.with_holdout_counts(self.router.tally(sample), sample.classes)

    def with_holdout_counts(self, holdout: np.ndarray, classes: tuple[Any, ...] | None) -> "Tree":
        """The same, from counts of these classes at each of `router.nodes`. Only the leaves' are read."""
        counts = np.array([node.counts for node in self.router.nodes])
        if self.classes and classes:  # the holdout rows may bring a class of their own
            wider = np.zeros((len(counts), len(classes)))
            wider[:, [classes.index(label) for label in self.classes]] = counts
            counts = wider
        root = self.router.rebuild(counts, classes, holdout, on_tie=odd_ties(self.root, self.classes))
        return replace(self, root=root, classes=classes)

    def refit(self, X: Any, y: Any) -> "Tree":
        """The same tests, with counts and labels taken afresh from these training rows."""
        sample = self.encode(X, checks.labels(y))
        root = self.router.rebuild(self.router.tally(sample, relearn=True), sample.classes)
        return replace(self, root=root, classes=sample.classes)

    def encode(self, X: Any, y: Any = None) -> Sample:
        """Rows in the form that this tree's `router` reads."""
        checks.same_order(X, y)
        sample = encode_features(X, self.columns, self.router.features)
        return sample if y is None else with_target(sample, y, self.classes is None, self.classes or ())

    @cached_property
    def router(self) -> Router:
        return Router(self.root)

    @cached_property
    def _by_id(self) -> dict[int, Node]:
        return {node.id: node for node in self.nodes()}

    @cached_property
    def _proportions(self) -> np.ndarray:
        counts = np.array([node.counts for node in self.router.nodes])
        for i in np.flatnonzero(counts.sum(axis=1) == 0):  # a node with no rows answers as its parent does
            counts[i] = counts[self.router.parents[i]] if i else 1
        return counts / counts.sum(axis=1, keepdims=True)

    @cached_property
    def votes(self) -> np.ndarray:
        """What each of `router.nodes` would add to a prediction, as a leaf."""
        labels = [node.label for node in self.router.nodes]
        if self.classes is None:
            return np.array(labels)[:, None]
        position = {label: i for i, label in enumerate(self.classes)}
        votes = self._proportions.copy()
        votes[np.arange(len(votes)), [position[label] for label in labels]] += 1e-9  # ties follow the label
        return votes

    def __eq__(self, other: object) -> bool:
        """Equal trees have the same classes, tests, counts and labels; their ids may differ."""
        return isinstance(other, Tree) and self._content() == other._content()

    def __hash__(self) -> int:
        return hash(self._content())

    def _content(self) -> tuple[Any, ...]:
        nodes = (node.split or (node.counts, node.holdout, node.label) for node in self.nodes())
        return self.classes, *nodes

    def __reduce__(self) -> tuple[Any, ...]:  # copy and pickle would recurse on depth
        return _restore, (treefile.flatten(self.root, self.classes, self.columns, self.notes),)

    def __repr__(self) -> str:
        shape = f"{self.outline()}: " if self.n_nodes <= 15 else ""
        size = f"{self.n_nodes} nodes, {self.n_leaves} leaves" if self.root.children else "1 leaf"
        edited = ", edited by hand" if self.notes else ""
        return f"<Tree {shape}{size}, training errors {self.errors:g}{edited}>"


def _tidy(count: float) -> float:
    return int(count) if count.is_integer() else count


def _restore(flat: dict[str, Any]) -> Tree:
    return Tree(*treefile.unflatten(flat))
