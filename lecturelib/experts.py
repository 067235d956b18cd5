"""Predict nearly as well as the best pruning, by letting every pruning vote."""

from collections import defaultdict
from collections.abc import Mapping
from math import exp, log, log1p
from typing import Any

import numpy as np

from . import checks
from .node import Node, fold
from .prune.drivers import root_of
from .prune.enumeration import all_prunings
from .split import Split, category
from .tree import Tree

Row = Mapping[str, Any]


def description_length(pruning: Tree, tree: Tree) -> int:
    """|P|: the nodes of the pruning, less those that are leaves of the whole tree."""
    return sum(not tree.node(node.id).is_leaf for node in pruning.nodes())


def sharpen(r: float, beta: float) -> float:
    """F_β(r): the middle of the predictions that keep the better bound, clipped to [0, 1]."""
    k = 2 * log(2 / (1 + beta))
    low, high = 1 + log((1 - r) * beta + r) / k, -log(1 - r + r * beta) / k
    return min(max((low + high) / 2, 0), 1)


class _Experts:
    """What the slow and the fast way share: a row's path, each node's value, and the learner's loss.

    `values` is "label", or "running" for an estimate from past rounds only. With `sharp`, the learner
    predicts F_β(r) instead of r. A prediction's loss is 1 - the probability that it gave the true class,
    which for two classes is |prediction - y|. An expert must answer from one leaf, so here a missing
    or unseen value follows the branch with most training rows.
    """

    def __init__(self, tree: Tree, beta: float = 0.5, values: str = "label", sharp: bool = False) -> None:
        root_of(tree, "pruning with experts")
        checks.one_of("values", values, ["label", "running"])
        self.tree, self.beta, self.values, self.sharp = tree, checks.between("beta", beta), values, sharp
        self.classes = tree.classes or ()
        if sharp and len(self.classes) != 2:
            raise ValueError(f"sharp predictions need two classes, and this tree has {len(self.classes)}")
        self.loss, self.rounds = 0.0, 0
        self._seen: dict[int, list[int]] = defaultdict(lambda: [0] * len(self.classes))
        self._certain = {label: [float(label == other) for other in self.classes] for label in self.classes}
        self._branches: dict[Split, dict[str, int]] = {}

    def path(self, row: Row) -> list[Node]:
        if not hasattr(row, "keys") or getattr(row, "ndim", 1) != 1:
            raise ValueError("a row is a mapping from column to value, such as X.iloc[0] or a dict")
        path = [self.tree.root]
        while split := path[-1].split:
            if split.column not in row:
                raise ValueError(f"the row lacks the column {split.column!r}, which the tree tests")
            branch, children = self._branch(split, row[split.column]), path[-1].children
            branch = split.missing if branch is None else branch
            path.append(max(children, key=lambda child: child.rows) if branch is None else children[branch])
        return path

    def _branch(self, split: Split, value: Any) -> int | None:
        if value is None or type(value).__name__ == "NAType" or value != value:
            return None
        if split.threshold is None:
            if split not in self._branches:
                self._branches[split] = split.branch_of()
            return self._branches[split].get(category(value))
        try:
            return None if (number := float(value)) != number else int(number > split.threshold)
        except (TypeError, ValueError):
            raise ValueError(f"column {split.column!r} must hold numbers, not {value!r:.60}") from None

    def value(self, node: Node) -> list[float]:
        """The probability that this node, as a leaf, gives each class."""
        if self.values == "label":
            return self._certain[node.label]
        seen = self._seen[node.id]
        total = sum(seen) + len(seen) / 2
        return [(count + 0.5) / total for count in seen]

    def predict_proba_one(self, row: Row) -> dict[Any, float]:
        """For each class, r: the weighted mean of what the prunings say (or F_β(r), if `sharp`)."""
        return dict(zip(self.classes, self._predict(self.path(row)), strict=True))

    def predict_one(self, row: Row) -> Any:
        """The likeliest class."""
        return self.classes[int(np.argmax(self._predict(self.path(row))))]

    def learn_one(self, row: Row, y: Any) -> None:
        """Play one round: pay for the prediction, then shrink the weight of each pruning that erred."""
        checks.one_of("y", y, self.classes)
        path, truth = self.path(row), self.classes.index(y)
        self.loss += 1 - self._predict(path)[truth]
        self.rounds += 1
        self._charge(path, [1 - self.value(node)[truth] for node in path])
        for node in path if self.values == "running" else ():
            self._seen[node.id][truth] += 1

    def _predict(self, path: list[Node]) -> list[float]:
        mean = self._mean(path)
        return [1 - (one := sharpen(mean[1], self.beta)), one] if self.sharp else mean

    def _mean(self, path: list[Node]) -> list[float]:
        raise NotImplementedError

    def _charge(self, path: list[Node], losses: list[float]) -> None:
        raise NotImplementedError


class ExplicitExperts(_Experts):
    """One weight for each pruning: only for small trees."""

    def __init__(self, tree: Tree, beta: float = 0.5, values: str = "label", sharp: bool = False) -> None:
        super().__init__(tree, beta, values, sharp)
        self.prunings = all_prunings(tree, most=50_000)
        self.lengths = np.array([description_length(pruning, tree) for pruning in self.prunings])
        self.losses = np.zeros(len(self.prunings))
        self._ends_at: dict[int, list[int]] = defaultdict(list)  # node id -> the prunings where it is a leaf
        for i, pruning in enumerate(self.prunings):
            for node in pruning.nodes():
                if node.is_leaf:
                    self._ends_at[node.id].append(i)

    @property
    def weights(self) -> np.ndarray:
        """2^-|P| β^loss for each pruning, scaled to sum to 1."""
        logs = self.losses * log(self.beta) - self.lengths * log(2)
        weights = np.exp(logs - logs.max())
        return weights / weights.sum()

    def _mean(self, path: list[Node]) -> list[float]:
        weights = self.weights
        return np.dot(
            [weights[self._ends_at[u.id]].sum() for u in path], [self.value(u) for u in path]
        ).tolist()

    def _charge(self, path: list[Node], losses: list[float]) -> None:
        for node, loss in zip(path, losses, strict=True):
            self.losses[self._ends_at[node.id]] += loss


class PruningExperts(_Experts):
    """The same predictions from two numbers per node, in time that grows only with the depth."""

    def __init__(self, tree: Tree, beta: float = 0.5, values: str = "label", sharp: bool = False) -> None:
        super().__init__(tree, beta, values, sharp)
        # Logarithms, because the weights themselves underflow after about a thousand mistakes.
        self.log_weight: dict[int, float] = defaultdict(float)  # ln WEIGHT(u)
        self.log_total: dict[int, float] = defaultdict(float)  # ln of its sum over all prunings below u

    def stop_share(self, node: Node) -> float:
        """Of the weight of the prunings that hold this node, the share in which it is a leaf."""
        if node.is_leaf:
            return 1.0
        return min(0.5 * exp(self.log_weight[node.id] - self.log_total[node.id]), 1.0)

    def _mean(self, path: list[Node]) -> list[float]:
        r = self.value(path[-1])
        for node in reversed(path[:-1]):
            stop = self.stop_share(node)
            pairs = zip(self.value(node), r, strict=True)
            r = [stop * here + (1 - stop) * below for here, below in pairs]
        return r

    def _charge(self, path: list[Node], losses: list[float]) -> None:
        for node, loss in zip(reversed(path), reversed(losses), strict=True):
            self.log_weight[node.id] += loss * log(self.beta)
            stop = self.log_weight[node.id]
            go_on = sum(self.log_total[child.id] for child in node.children)
            self.log_total[node.id] = stop if node.is_leaf else _log_mean(stop, go_on)

    def flow(self) -> dict[int, float]:
        """For each node id, the share of all weight on the prunings that hold that node."""
        flow = {self.tree.root.id: 1.0}
        for node in self.tree.nodes():
            flow |= {child.id: flow[node.id] * (1 - self.stop_share(node)) for child in node.children}
        return flow

    def best_loss(self) -> float:
        """The loss so far of the best pruning in hindsight."""
        return self._cheapest(0) / log(1 / self.beta)

    def bound(self) -> float:
        """The least of the bounds on `loss` that the prunings give."""
        return self._cheapest(log(2)) / (2 * log(2 / (1 + self.beta)) if self.sharp else 1 - self.beta)

    def _cheapest(self, price: float) -> float:
        """The least L_P ln(1/β) + price · |P| over all prunings P."""

        def least(node: Node, below: list[float]) -> float:
            stop = abs(self.log_weight[node.id])
            return price + min(stop, sum(below)) if below else stop

        return fold(self.tree.root, least)


def _log_mean(a: float, b: float) -> float:
    """ln((e^a + e^b) / 2), without leaving logarithms."""
    return max(a, b) + log1p(exp(-abs(a - b))) - log(2)
