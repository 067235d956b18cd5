"""Call any pruner with the rows that it needs, and never with the test rows."""

import inspect
from dataclasses import asdict
from typing import Any

from .. import growing, prune
from ..growing.rules import Rules
from ..tree import Tree
from .data import Data
from .script import written


def run_pruner(
    pruner: Any, tree: Tree, data: Data, rules: Rules, raising: bool, settings: dict[str, Any]
) -> prune.Pruning:
    def grow_fold(X: Any, y: Any) -> Tree:
        return growing.grow(X[data.searched], y, **asdict(rules), keep_ids=True)

    if not callable(pruner):
        raise ValueError(f"expected a pruner, such as ll.prune.pep, not {pruner!r:.60}")
    if pruner in (prune.reduced_error, prune.srm_holdout) and not data.holdout:
        raise ValueError("this pruner needs holdout rows: start again with a holdout_share above 0")
    if raising and tree.notes:
        raise ValueError("raising would send the moved rows down the tests again: prune without it")
    signature, rows = inspect.signature(pruner), ()
    X = signature.parameters.get("X")
    if raising and pruner is prune.reduced_error:
        rows, settings = data.holdout, settings | {"raising": data.training}
    elif raising and pruner is not prune.error_based:
        raise ValueError("only error_based and reduced_error can raise subtrees")
    elif raising or (X and X.default is X.empty):  # it raises subtrees, or it cross-validates
        rows = data.training
    elif data.holdout:
        tree = tree.with_holdout(*data.holdout)
    if "grow" in signature.parameters:
        settings = {"grow": grow_fold} | settings
    try:
        signature.bind(tree, *rows, **settings)
    except TypeError as error:
        raise ValueError(f"{written(pruner)} cannot run with these settings: {error}") from None
    pruning = pruner(tree, *rows, **settings)
    if not isinstance(pruning, prune.Pruning):
        raise ValueError(f"a pruner must return a Pruning, not {pruning!r:.60}")
    return pruning
