"""Score a whole sequence of ever smaller prunings on new rows, which go down the tree only once."""

from typing import Any

import numpy as np

from .. import checks
from ..sample import Sample
from ..tree import Tree

MAX_PIECES = 2_000_000  # of rows at leaves, held at one time: a row with missing values reaches many


def loss_sums(tree: Tree, cuts: list[list[int]], X: Any, y: Any) -> np.ndarray:
    """The sum of the rows' losses, and the sum of their squares, after each round of cuts.

    A row's loss is 1 if `predict` gets it wrong, or its squared error.
    No cut may lie below another of the same round.
    """
    sums, samples = np.zeros((2, len(cuts))), [tree.encode(X, checks.labels(y))]
    while samples:
        sample, pieces, held = samples.pop(), [], 0
        for rows, leaves, weights in tree.router.send(sample):
            pieces.append((rows, leaves, np.ones(len(rows)) if weights is None else weights))
            held += len(rows)
            if held > MAX_PIECES and len(sample) > 1:
                samples += [sample.take(half) for half in np.array_split(np.arange(len(sample)), 2)]
                break
        else:
            sums += _follow(tree, cuts, sample, *map(np.concatenate, zip(*pieces, strict=True)))
    return sums


def _follow(
    tree: Tree, cuts: list[list[int]], sample: Sample, row: Any, leaf: Any, weight: Any
) -> np.ndarray:
    """Move the pieces of rows up to each node that is cut, and judge again only the rows that moved."""
    nodes, votes = tree.router.nodes, tree.votes
    position = {node.id: i for i, node in enumerate(nodes)}
    # Ranked in depth-first order, the nodes of a subtree stand together, and so do the pieces at them.
    rank = np.argsort([position[node.id] for node in tree.nodes()])
    order = np.argsort(rank[leaf], kind="stable")
    row, at, weight = row[order], leaf[order], weight[order, None]
    low, high = np.searchsorted(rank[at], [rank, rank + [node.n_nodes for node in nodes]]).tolist()
    known = sample.classes or ()
    code = np.array([known.index(label) for label in tree.classes or ()])

    def judge(rows: np.ndarray) -> np.ndarray:
        if tree.classes is None:
            return (mixed[rows, 0] - sample.y[rows]) ** 2
        return (code[mixed[rows].argmax(axis=1)] != sample.y[rows]).astype(float)

    mixed = np.zeros((len(sample), votes.shape[1]))
    np.add.at(mixed, row, weight * votes[at])
    loss, shared = judge(np.arange(len(sample))), len(row) > len(sample)
    sums: list[tuple[float, float]] = []
    for keys in cuts:
        for i in map(position.__getitem__, keys):
            below = slice(low[i], high[i])
            if shared:
                np.add.at(mixed, row[below], weight[below] * (votes[i] - votes[at[below]]))
                at[below] = i
            else:
                mixed[row[below]] = votes[i]
        moved = np.concatenate([row[:0], *(row[low[position[key]] : high[position[key]]] for key in keys)])
        moved = np.unique(moved) if shared else moved
        old, new = loss[moved], judge(moved)
        loss[moved] = new
        sums.append((new.sum() - old.sum(), new @ new - old @ old) if sums else (loss.sum(), loss @ loss))
    return np.cumsum(sums, axis=0).T.clip(0)
