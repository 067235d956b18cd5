"""What a pruner returns: the new tree, and the decisions that led to it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from ..build import TIE
from ..node import Node, replace
from ..tree import Tree


class Verdict(NamedTuple):
    """Both sides of a rule's inequality. The node is pruned when it holds."""

    left: float
    op: str  # "<" or "<="
    right: float

    @property
    def holds(self) -> bool:
        left, op, right = self
        if op not in ("<", "<="):
            raise ValueError(f"a verdict compares with '<' or '<=', not {op!r}")
        if left != left or right != right:
            raise ValueError(
                "a side of the verdict is NaN: if the rule reads holdout errors, "
                "give the tree holdout rows first, with tree.with_holdout(X, y)"
            )
        # Sides that differ only by rounding are equal, so the inequality alone decides a tie.
        return op == "<=" if abs(left - right) <= TIE * min(abs(left), abs(right)) else bool(left < right)

    def parts(self) -> tuple[str, str, str]:
        """Both sides, with enough digits to tell them apart, and the sign that is true between them."""
        sign = {"<": "<≥", "<=": "≤>"}[self.op][not self.holds]
        digits = next((d for d in range(4, 10) if f"{self.left:.{d}g}" != f"{self.right:.{d}g}"), 4)
        return f"{self.left:.{digits}g}", sign, f"{self.right:.{digits}g}"

    def __str__(self) -> str:
        return " ".join(self.parts())


def at_most(scores: Iterable[float], limit: float) -> list[int]:
    """The positions of the scores that do not exceed the limit, rounding aside."""
    return [i for i, score in enumerate(scores) if Verdict(score, "<=", limit).holds]


Rule = Callable[[Node], Verdict]


class Step(NamedTuple):
    node: Node  # with its subtree as pruned so far
    verdict: Verdict
    result: Node  # what stands in the node's place afterwards

    @property
    def action(self) -> str:
        """One of keep, prune and raise."""
        return "keep" if self.result is self.node else "raise" if self.result.children else "prune"

    def __repr__(self) -> str:
        raised = f" {self.result.name}" if self.action == "raise" else ""
        return f"{self.node.name}: {self.verdict}, {self.action}{raised}"


class Method(NamedTuple):
    """How a method describes itself in a stepper or a table."""

    name: str = "Your rule"
    left: str = "as a leaf"
    right: str = "as a subtree"
    working: Callable[[Step], tuple[str, str]] | None = None  # each side, with the node's numbers put in
    reads_holdout: bool = False  # if so, a stepper shows the holdout counts


@dataclass(frozen=True, repr=False)
class Pruning:
    original: Tree
    tree: Tree
    steps: tuple[Step, ...]
    method: Method

    def after(self, n_steps: int) -> Tree:
        """The tree as it stood after the first `n_steps` steps."""
        root, changes = self.original.root, {}
        for step in self.steps[:n_steps]:
            if step.action != "keep":
                changes[step.node.id] = step.result
            if step.action == "raise":  # later steps may work inside the raised subtree
                root, changes = _apply(root, changes), {}
        return self.original.with_root(_apply(root, changes))

    def __repr__(self) -> str:
        title = f"{self.method.name}: {self.original.n_nodes} nodes → {self.tree.n_nodes}"
        if len(self.steps) > 12:
            return f"{title}, in {len(self.steps)} steps"
        return "\n  ".join([title, *map(repr, self.steps)])


def _apply(root: Node, changes: dict[int, Node]) -> Node:
    return replace(root, lambda node: changes.get(node.id))
