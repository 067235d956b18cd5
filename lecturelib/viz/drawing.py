"""Trees as Graphviz drawings."""

import heapq
import struct
import textwrap
from collections.abc import Collection
from functools import cached_property
from typing import Any

import graphviz

from .. import checks
from ..node import Node
from ..prune.drivers import root_of
from ..prune.steps import Pruning
from ..tree import Tree
from .picture import Image, Picture
from .render import Layout, label, new_graph, run
from .style import FAINT, INK, RED, SKY, class_colour, tint
from .svg import printable

MAX_NODES = 1000
FADED = {"color": FAINT, "fontcolor": "#a8a8a8", "fillcolor": "white"}


def open_nodes(tree: Tree, max_nodes: int, first: Collection[int] = ()) -> set[int]:
    """The ids of the nodes whose children are drawn: those in `first`, then those with most rows."""
    opened, room = set(), max_nodes - 1
    queue = [(False, 0.0, tree.root.id, tree.root)]
    while queue:
        *_, node = heapq.heappop(queue)
        if 0 < len(node.children) <= room:
            opened.add(node.id)
            room -= len(node.children)
            for child in node.children:
                heapq.heappush(queue, (child.id not in first, -child.rows, child.id, child))
    return opened


def leaf_colour(tree: Tree, node: Node) -> str:
    return tint(SKY if tree.classes is None else class_colour(tree.classes.index(node.label)))


def tally(tree: Tree, counts: tuple[float, ...]) -> str:
    """Counts in few characters: 4 : 6, or just the total when classes are many."""
    if tree.classes is None or len(counts) > 4:
        counts = (counts[0] if tree.classes is None else sum(counts),)
    return " : ".join(f"{n:.1f}".removesuffix(".0") for n in counts) + " rows" * (len(counts) == 1)


def tree_graph(
    tree: Tree,
    opened: set[int],
    counts: str | None,
    now: Tree | None = None,
    title: str = "",
    ids: bool = False,
) -> graphviz.Digraph:
    """The graph of `tree`. What `now`, a pruning of it, has lost is faded, and stays where it was."""
    kept = {node.id: node for node in (now or tree).nodes()}
    names = [name if isinstance(name, str) else f"class {name}" for name in tree.classes or ()]
    key = f"counts are {' : '.join(names)}" if counts and 1 < len(names) <= 4 else ""
    footer = label(title, key, "edited by hand" * bool(tree.notes), most=90)
    graph = new_graph(nodesep="0.25", ranksep="0.14", label=footer, fontsize="15", splines="line")
    graph.node_attr.update(
        shape="box", style="filled", fillcolor="white", width="0.5", height="0.4", margin="0.1,0.04"
    )
    graph.edge_attr.update(arrowhead="none")

    def count_lines(node: Node) -> list[str]:
        if node.holdout is None or counts == "nodes":
            return [tally(tree, node.counts)]
        return [f"train {tally(tree, node.counts)}", f"hold {tally(tree, node.holdout)}"]

    stack: list[tuple[Node, str, str]] = [(tree.root, "top", "")]
    while stack:
        node, parent, branch = stack.pop()
        shown, name, gone = kept.get(node.id, node), f"n{node.id}", node.id not in kept
        lines = [f"#{node.id}: " * ids + shown.name, *(count_lines(shown) if counts == "nodes" else [])]
        look: dict[str, Any] = {"class": name}
        if shown.is_leaf:
            look |= {"style": "filled,rounded", "fillcolor": leaf_colour(tree, shown)}
            look |= {"penwidth": "2.5"} if node.children else {}
        elif node.id not in opened:
            lines.append(f"+{shown.n_nodes - 1} nodes")
            look["style"] = "filled,dashed"
        graph.node(name, label(*lines), **look | (FADED if gone else {}))
        if parent != "top" or counts == "edges":
            # An edge's label is a node of its own, halfway down, so that no line runs through the text.
            branch_lines = textwrap.wrap(printable(branch), 26, max_lines=8, placeholder=" …")
            words = label(*branch_lines, *(count_lines(shown) if counts == "edges" else []))
            look = {"class": name} | (
                FADED if gone or (parent != "top" and int(parent[1:]) not in kept) else {}
            )
            graph.node(f"e{node.id}", words, shape="plain", fontsize="14", style="", **look)
            graph.edge(f"e{node.id}", name, weight="9", **look)
            if parent != "top":
                graph.edge(parent, f"e{node.id}", tailport="s", headport="n", **look)
        if node.split and node.id in opened:
            stack += list(
                zip(node.children, [name] * len(node.children), node.split.branch_names(), strict=True)
            )[::-1]
    return graph


class Drawing(Image):
    """A drawn tree. It shows in a cell, and has `.svg`, `.dot` and `.save("t.svg" | "t.png" | "t.pdf")`."""

    def __init__(self, graph: graphviz.Digraph, alt: str) -> None:
        self.graph, self.alt = graph, alt

    @property
    def dot(self) -> str:
        return self.graph.source

    @cached_property
    def picture(self) -> Picture:
        """For `beside` and `above`."""
        return Layout(self.graph, self.alt).picture

    def render(self, kind: str) -> bytes:
        if kind != "png":
            return run(self.dot, kind)
        png = run(self.dot, kind, "-Gdpi=108 -Gsize=22,18")
        self.width = struct.unpack(">I", png[16:20])[0] / 1.5  # the PNG's header holds its width
        return png


def draw(
    subject: Tree | Pruning,
    title: str = "",
    *,
    counts: str | None = "auto",
    max_nodes: int | None = None,
    ids: bool = False,
) -> Drawing:
    """Draw a tree; or a pruning, as the original tree with the pruned parts faded.

    `counts` is "nodes" for training counts, "edges" for holdout counts too, or None; "auto" shows all.
    Past `max_nodes`, the subtrees with fewest rows are folded. By default a tree of up to 101 nodes is drawn
    whole, and a larger one is folded to 31, which can be read. `ids` numbers the nodes.
    """
    tree, now = (subject.original, subject.tree) if isinstance(subject, Pruning) else (subject, subject)
    checks.one_of("counts", counts, ["auto", "edges", "nodes", None])
    root_of(tree)
    if max_nodes is None:
        max_nodes = next((max(t.n_nodes, 31) for t in (tree, now) if t.n_nodes <= 101), 31)
    checks.whole("max_nodes (for a larger tree, print tree.to_text())", max_nodes, 1, MAX_NODES)
    if counts == "auto":
        counts = "edges" if tree.root.holdout else "nodes"
    opened = open_nodes(tree, max_nodes, {node.id for node in now.nodes() if node.children})
    graph = tree_graph(tree, opened, counts, now, title, ids)
    for step in subject.steps if isinstance(subject, Pruning) else ():
        if step.action == "raise" and step.node.id in opened and step.result.id in opened:
            arrow = {
                "color": RED,
                "fontcolor": INK,
                "style": "dashed",
                "penwidth": "2",
                "arrowhead": "normal",
            }
            graph.graph_attr["splines"] = "spline"
            graph.edge(f"n{step.result.id}", f"n{step.node.id}", " raised", constraint="false", **arrow)
    return Drawing(graph, f"{title}{': ' * bool(title)}{describe(tree, now)}")


def describe(tree: Tree, now: Tree) -> str:
    shape = f", {now.outline()}" if now.n_nodes <= 15 else ""
    size = f"{tree.n_nodes} node{'s' * (tree.n_nodes > 1)}"
    return f"A tree of {size}{f' pruned to {now.n_nodes}' * (now.n_nodes < tree.n_nodes)}{shape}."
