"""Build a tree by hand, one action at a time. `viz.workbench` puts a control on each method."""

from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any, NamedTuple

import numpy as np

from .. import checks
from ..build import build
from ..growing import Candidate
from ..growing.rules import Rules
from ..node import Node, by_level
from ..node import replace as replace_nodes
from ..prune import Pruning
from ..tree import Tree
from . import filters
from .data import Data, tidy
from .filters import Filter
from .placement import Placement
from .pruners import run_pruner
from .report import Report, report
from .script import call, written
from .search import Search


class State(NamedTuple):
    """All that an action can change, and so all that `undo` restores."""

    tree: Tree
    placement: Placement
    rules: Rules
    next_id: int  # ids are not used twice, so that a note never names the wrong node


class Workbench:
    """A tree under construction, which starts as one leaf, node 0.

    `test_share` of the rows are set aside for `test`, and `holdout_share` of the rest for pruners.
    Other keywords are those of `options`; criterion="variance" predicts numbers.
    An action that is refused raises ValueError and changes nothing.
    """

    def __init__(
        self,
        X: Any,
        y: Any,
        *,
        test_share: float = 0.25,
        holdout_share: float = 0,
        seed: int = 0,
        **options: Any,
    ) -> None:
        rules, seed = _rules(Rules(), options), checks.whole("seed", seed)
        regression = rules.criterion == "variance"
        self.data = Data(tidy(X, y, regression), regression, test_share, holdout_share, seed)
        sample, n = self.data.sample, len(self.data.sample)
        self.training, self.holdout = self.data.training, self.data.holdout
        self.columns, self.target = sample.columns, self.data.target
        everyone = Placement(np.arange(n), np.zeros(n, dtype=int), np.ones(n))
        root = build([-1], [None], sample.tally(everyone.row, everyone.leaf, 1), sample.classes)
        self._states = [State(Tree(root, sample.classes, self.columns), everyone, rules, 1)]
        shares = {"test_share": test_share} | ({"holdout_share": holdout_share} if holdout_share else {})
        self.log = [f"bench = ll.Workbench(X, y, {written(**shares, seed=seed, **options)})"]
        self.given, self.n_tests = (X, y), 0
        self.pruning: Pruning | None = None  # the latest, with its steps
        self.watchers: list[Callable[[], None]] = []  # called after every action

    @property
    def tree(self) -> Tree:
        return self._states[-1].tree

    @property
    def rules(self) -> Rules:
        return self._states[-1].rules

    @property
    def n_test_rows(self) -> int:
        return len(self.data.test[1]) if self.data.test else 0

    def code(self) -> str:
        """The actions so far, as Python. Given `ll`, `X` and `y`, it builds the same tree."""
        return "\n".join(self.log)

    def __repr__(self) -> str:
        holdout = f", {len(self.holdout[1])} holdout" if self.holdout else ""
        return f"<Workbench: {len(self.data.sample)} training{holdout} and {self.n_test_rows} test rows>"

    # Looking. These change nothing, and are not logged.

    def path(self, node: int) -> list[Node]:
        """The nodes from the root down to this one."""
        router = self.tree.router
        positions = [router.nodes.index(self.tree.node(node))]
        while positions[-1]:
            positions.append(int(router.parents[positions[-1]]))
        return [router.nodes[i] for i in reversed(positions)]

    def rows(self, node: int = 0) -> Any:
        """The training rows in a node, with their target and the weight of each that is there."""
        return self.data.shown(*self._placement.gather(self._pieces(node)))

    def preview(self, node: int, where: Filter) -> Any:
        """The block: those of the node's rows that pass the filter."""
        return self.data.shown(*self._placement.gather(self._pieces(node, where)))

    def operators(self, column: str) -> list[str]:
        """The operators that a filter may use on this column."""
        return filters.operators(self.data.cells, column)

    def categories(self, column: str, node: int = 0) -> list[str] | None:
        """The column's categories among the node's rows; None if it holds numbers."""
        weights = self._search(node).categories(column)
        return None if weights is None else list(weights)

    def candidates(self, node: int = 0, column: str | None = None) -> list[Candidate]:
        """The best split of each column, best first; or every split of one `column`."""
        return self._search(node).candidates(column)

    def gain(self, node: int, column: str, at: Any) -> float:
        """The gain of the split that `split(node, column, at)` would make."""
        search = self._search(node)
        return search.gain(search.by_hand(column, at))

    # Acting. Each returns the tree.

    def split(self, node: int = 0, column: str | None = None, at: Any = None) -> Tree:
        """Split a node in the best way, or on the best split of `column`, or exactly where you say.

        `at` is a threshold, or groups such as [["Coma", "Stupor"]]; categories left out make a last group.
        Any descendants are discarded first. The limits on depth and leaf size bind only the search.
        """
        top, search = self.tree.node(node), self._search(node)
        if column is None and at is None:
            return self._graft(top, search.grown(len(self.path(node)) - 1, 1), call("split", top.id))
        if column is None:
            raise ValueError("name the column to split on")
        if at is None:
            ranked = search.candidates(column)
            if not ranked:
                raise ValueError(f"{column!r} has no split at node {top.id} that the leaf size allows")
            at = ranked[0].split.groups or ranked[0].split.threshold
        split = search.by_hand(column, at)
        stump = top._replace(split=split, children=tuple(top.as_leaf() for _ in range(split.n_branches)))
        at = [list(group) for group in split.groups] or split.threshold
        return self._graft(top, stump, call("split", top.id, split.column, at))

    def grow(self, node: int = 0) -> Tree:
        """Grow from a node as far as the options allow. Any descendants are discarded first."""
        top, shape = self.tree.node(node), self._search(node).grown(len(self.path(node)) - 1, None)
        return self._graft(top, shape, call("grow", top.id))

    def discard(self, node: int = 0) -> Tree:
        """Make a node a leaf. It takes back the rows of its descendants."""
        top = self.tree.node(node)
        if top.is_leaf:
            raise ValueError(f"node {top.id} is a leaf, so it has no descendants to discard")
        return self._settle(self.tree.cut([top.id]), self._placement.merged([top]), call("discard", top.id))

    def move(self, source: int, target: int, where: Filter) -> Tree:
        """Move the block that `preview(source, where)` shows into `target`, and down any tests below it.

        Counts and labels follow. The tests do not change, so new rows are routed as before.
        """
        pieces = self._pieces(source, filters.checked(where))
        old, new = self.tree.node(source), self.tree.node(target)
        if old is new:
            raise ValueError(f"the block is in node {old.id} already: choose another node to move it to")
        if not pieces.any():
            raise ValueError(f"no row of node {old.id} has {where}")
        moved = self._placement.weight[pieces].sum()
        note = f"moved {n_rows(moved)} with {where} from node {old.id} to node {new.id}"
        tree = replace(self.tree, notes=(*self.tree.notes, note))
        placement = self._placement.sent(pieces, new, self.data.sample, relearn=False)
        return self._settle(tree, placement, call("move", old.id, new.id, where))

    def prune(self, pruner: Callable[..., Pruning], *, raising: bool = False, **settings: Any) -> Tree:
        """Apply any function from a tree to a Pruning, such as `ll.prune.pep`, with these settings.

        The tree that it gets has the holdout rows counted, if there are any. No pruner sees a test row.
        """
        tree, pruning = self.tree, run_pruner(pruner, self.tree, self.data, self.rules, raising, settings)
        if raising:
            tree = tree.with_root(pruning.tree.root._replace(id=0))  # the root is always node 0
            placement = self._placement.sent(self._pieces(0), tree.root, self.data.sample, relearn=True)
        else:
            leaves = {node.id for node in pruning.tree.nodes() if node.is_leaf}
            cut = [node for node in tree.nodes() if node.id in leaves]
            tree, placement = tree.cut(node.id for node in cut), self._placement.merged(cut)
            if [node.split for node in tree.nodes()] != [node.split for node in pruning.tree.nodes()]:
                raise ValueError("the pruner did more than cut the tree back")
        self.pruning = pruning
        line = call("prune", pruner, **({"raising": True} if raising else {}), **settings)
        return self._settle(tree, placement, line)

    def options(self, **options: Any) -> Tree:
        """Set criterion, max_depth, min_leaf or categories, as in `ll.grow`, for searches from now on."""
        rules = _rules(self.rules, options)
        if (rules.criterion == "variance") != (self.tree.classes is None):
            kind = "numbers" if self.tree.classes is None else "classes"
            raise ValueError(f"this workbench predicts {kind}, so {rules.criterion} needs a new one")
        self._states.append(self._states[-1]._replace(rules=rules))
        return self._done(call("options", **options))

    def undo(self) -> Tree:
        """Take back the last action, as often as you like. A test cannot be taken back."""
        if len(self._states) == 1:
            raise ValueError("there is nothing to undo")
        self._states.pop()
        return self._done(call("undo"))

    def test(self) -> Report:
        """The confusion matrix and the error, with its 95% interval, on the test rows."""
        if not self.data.test:
            raise ValueError("no test rows were set aside: start again with a test_share above 0")
        result = report(self.tree, *self.data.test)
        self.n_tests += 1
        self._done(call("test"))
        return result

    @property
    def _placement(self) -> Placement:
        return self._states[-1].placement

    def _pieces(self, node: int, where: Filter | None = None) -> np.ndarray:
        pieces = self._placement.under(self.tree.node(node))
        if where is not None:
            pieces &= filters.checked(where).mask(self.data.cells)[self._placement.row]
        return pieces

    def _search(self, node: int) -> Search:
        return Search(self.data, self.rules, node, *self._placement.gather(self._pieces(node)))

    def _graft(self, top: Node, shape: Node, line: str) -> Tree:
        """Put the tests of `shape` in the place of `top`, and send its rows down them."""
        (nodes, parents), first = by_level(shape), self._states[-1].next_id
        ids = [top.id, *range(first, first + len(nodes) - 1)]
        blank = np.zeros((len(nodes), len(top.counts)))
        new = build(parents, [node.split for node in nodes], blank, self.tree.classes, ids=ids)
        placement = self._placement.sent(self._pieces(top.id), new, self.data.sample, relearn=True)
        root = replace_nodes(self.tree.root, lambda node: new if node is top else None)
        return self._settle(self.tree.with_root(root), placement, line, len(nodes) - 1)

    def _settle(self, tree: Tree, placement: Placement, line: str, new_ids: int = 0) -> Tree:
        tree = tree.with_root(placement.counted(tree.root, self.data.sample))
        self._states.append(State(tree, placement, self.rules, self._states[-1].next_id + new_ids))
        return self._done(line)

    def _done(self, line: str) -> Tree:
        self.log.append(line)
        for watcher in self.watchers:
            watcher()
        return self.tree


def n_rows(weight: float) -> str:
    return "1 row" if round(weight, 2) == 1 else f"{round(weight, 2):.10g} rows"


def _rules(rules: Rules, options: dict[str, Any]) -> Rules:
    for name in options:
        checks.one_of("an option", name, asdict(rules))
    return replace(rules, **options)
