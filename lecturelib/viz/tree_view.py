"""A tree laid out once, on which any of its prunings can be shown without a new layout."""

from collections.abc import Iterable
from dataclasses import replace

import graphviz

from ..node import Node
from ..tree import Tree
from . import svg
from .drawing import describe, leaf_colour, open_nodes, tally, tree_graph
from .picture import GLYPH, Picture
from .render import Layout, label, new_graph
from .style import INK, RED

LEGIBLE = 0.62  # shrunk further than this, labels cannot be read from the back of a room


class TreeView:
    """Fits a frame. A tree too large for its labels is drawn small, with its tests as tooltips."""

    def __init__(
        self,
        tree: Tree,
        width: float = 480,
        height: float = 440,
        counts: str | None = "nodes",
        max_nodes: int = 131,
        ids: bool = False,
        gap: float = 18,
    ) -> None:
        self.tree, self.width, self.height, self.counts = tree, width, height, counts
        self.opened = open_nodes(tree, max_nodes)
        self.small = True
        if 1 + sum(len(tree.node(key).children) for key in self.opened) <= 31:
            graph = tree_graph(tree, self.opened, counts, ids=ids)
            graph.graph_attr.update(nodesep=f"{gap / 72:.2f}", ranksep=f"{gap / 250 + 0.07:.2f}")
            self.layout = Layout(graph)
            self.small = min(width / self.layout.picture.width, height / self.layout.picture.height) < LEGIBLE
        if self.small:
            self.layout = Layout(self._small_graph())
        self.boxes = {int(name[1:]): box for name, box in self.layout.boxes.items() if name[0] == "n"}

    def _small_graph(self) -> graphviz.Digraph:
        graph = new_graph(
            nodesep="0.03", ranksep="0.2", splines="line", ratio=f"{self.height / self.width:.3f}"
        )
        graph.node_attr.update(shape="box", fixedsize="true", width="0.2", height="0.2", fontsize="11")
        graph.edge_attr.update(arrowhead="none")
        stack = [(self.tree.root, "", "all rows")]
        while stack:
            node, parent, branch = stack.pop()
            name, folded = f"n{node.id}", node.children and node.id not in self.opened
            look = {"class": name, "tooltip": label(f"#{node.id}, {branch}: {node.name}", most=120)}
            if node.is_leaf:
                look |= {"style": "filled,rounded", "fillcolor": leaf_colour(self.tree, node)}
            else:
                look |= {"style": "filled", "fillcolor": "white"}
            mark = "+" if folded else self._initial(node) if node.is_leaf else ""
            if len(mark) > 1:  # Graphviz would warn that it does not fit
                look["fontsize"] = str(14 // len(mark))
            graph.node(name, label(mark), **look)
            if parent:
                graph.edge(parent, name, **{"class": name})
            if node.split and not folded:
                branches = zip(node.children, node.split.branch_names(), strict=True)
                stack += [(child, name, f"{node.name} {text}") for child, text in branches][::-1]
        return graph

    def _initial(self, leaf: Node) -> str:
        """One character for a leaf's class: its initial if that tells it apart, or else its number."""
        classes = self.tree.classes or ()
        if len({str(name)[:1] for name in classes}) == len(classes):
            return leaf.name[:1] if classes else ""
        return str(classes.index(leaf.label) + 1)

    def ring(self, key: int, colour: str = RED) -> str:
        """A mark around the node with this id, if it is in sight."""
        if key not in self.boxes:
            return ""
        x, y, width, height = self.boxes[key]
        return svg.box(x - 5, y - 5, width + 10, height + 10, stroke=colour, thickness=4, radius=8)

    def number(self, key: int) -> str:
        """A mark that writes the node's id over it, if it is in sight."""
        if key not in self.boxes:
            return ""
        x, y, width, height = self.boxes[key]
        x, y = x + width / 2, y + height / 2
        size = 13 * max(1, self.layout.picture.width / self.width, self.layout.picture.height / self.height)
        tag, room = str(key), 0.7 * size * len(str(key)) + 6
        plate = svg.box(x - room / 2, y - size / 2 - 2, room, size + 4, RED, radius=3)
        return plate + svg.text(x, y, tag, size, "white", "middle", bold=True)

    def _as_leaf(self, leaf: Node) -> str:
        x, y, width, height = self.boxes[leaf.id]
        words = self._initial(leaf) if self.small else svg.printable(leaf.name, 24)
        size = 11 if self.small else max(min(16, width / (GLYPH * 1.1 * max(len(words), 1))), 9)
        cover = svg.box(x, y, width, height, leaf_colour(self.tree, leaf), INK, 2.5, 4 if self.small else 8)
        cover = svg.box(x - 1, y - 1, width + 2, height + 2, "white") + cover
        lines = (
            [words, tally(self.tree, leaf.counts)] if self.counts == "nodes" and not self.small else [words]
        )
        top = y + height / 2 - 9.5 * (len(lines) - 1)
        return cover + "".join(
            svg.text(x + width / 2, top + 19 * i, line, size, anchor="middle") for i, line in enumerate(lines)
        )

    def picture(self, now: Tree | None = None, marks: Iterable[str] = ()) -> Picture:
        """The pruning `now`, with what it has lost faded. `marks` are SVG to lay on top, such as a `ring`."""
        now, kept, stack = now or self.tree, {}, [(now or self.tree).root]
        while stack:
            node = stack.pop()
            kept[node.id] = node
            stack += node.children if node.id in self.opened else ()
        cut = [node for node in kept.values() if node.is_leaf and self.tree.node(node.id).children]
        drawn = replace(
            self.layout.picture,
            overlay="".join([*map(self._as_leaf, cut), *marks]),
            css=tuple((f" .n{key}", "opacity:0.18") for key in self.boxes if key not in kept),
            alt=describe(self.tree, now),
        )
        return drawn.fit(self.width, self.height)
