"""Run Graphviz. `graphviz` writes the DOT; `pygraphviz` carries the program, so none need be installed."""

import io
import os
import re
import tempfile
from contextlib import redirect_stderr
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

import graphviz

from .picture import Picture
from .style import FONT, GREY, INK
from .svg import FONT_FOLDER, printable


def new_graph(**attributes: str) -> graphviz.Digraph:
    """An empty graph in the course's style."""
    return graphviz.Digraph(
        graph_attr={"bgcolor": "white", "fontname": FONT, "pad": "0.1", "ordering": "out"} | attributes,
        node_attr={"fontname": FONT, "fontsize": "16", "color": INK, "fontcolor": INK},
        edge_attr={"fontname": FONT, "fontsize": "14", "color": GREY, "fontcolor": INK, "arrowsize": "0.7"},
    )


def label(*lines: Any, most: int = 40) -> str:
    """Lines that Graphviz shows literally, whatever they hold."""
    literal = (
        escape(printable(line, most), quote=False).replace("\\", "&#92;&#92;") for line in lines if line != ""
    )
    return graphviz.nohtml("\\n".join(line.replace('"', "&quot;") for line in literal))


def run(dot: str, kind: str, options: str = "") -> bytes:
    graph = _engine()(string=dot)
    with redirect_stderr(io.StringIO()):  # pygraphviz warns of a large graph in red, but `draw` has its limit
        return graph.draw(format=kind, prog="dot", args=options)


@cache
def _engine() -> Any:
    import matplotlib
    from pygraphviz import AGraph

    # A bare machine has no fonts, so show the bundled Graphviz where matplotlib keeps its own.
    folders = [FONT_FOLDER, "/usr/share/fonts", "/System/Library/Fonts"]
    listed = "".join(f"<dir>{escape(str(folder))}</dir>" for folder in [*folders, "WINDOWSFONTDIR"])
    before = os.environ.get("FONTCONFIG_FILE")
    with tempfile.TemporaryDirectory() as folder:
        settings = Path(folder, "fonts.conf")
        store = f"<cachedir>{escape(matplotlib.get_cachedir())}/fontconfig</cachedir>"
        settings.write_text(f"<fontconfig>{listed}{store}</fontconfig>", encoding="utf-8")
        os.environ["FONTCONFIG_FILE"] = before or str(settings)
        stderr = os.dup(2)
        try:
            with open(os.devnull, "w") as nowhere:  # the first drawing grumbles about fonts, in red
                os.dup2(nowhere.fileno(), 2)
                AGraph(string="digraph {a}").draw(format="png", prog="dot")
        finally:
            os.dup2(stderr, 2)
            os.close(stderr)
            if not before:
                del os.environ["FONTCONFIG_FILE"]
    return AGraph


class Layout:
    """A graph laid out once: its `picture`, and in `boxes` each node's x, y, width and height, by name."""

    def __init__(self, graph: graphviz.Digraph, alt: str = "") -> None:
        self.dot = graph.source
        drawn = run(self.dot, "svg").decode()
        width, height = map(float, re.findall(r'viewBox="\S+ \S+ (\S+) (\S+)"', drawn)[0])
        shift = tuple(map(float, re.findall(r"translate\((\S+) (\S+)\)", drawn)[0]))
        self.boxes: dict[str, tuple[float, float, float, float]] = {}
        for name, body in re.findall(r'class="node[^"]*">\s*<title>(.*?)</title>(.*?)</g>', drawn, re.S):
            if shape := re.search(r"<(?:path|polygon|ellipse).*?/>", body):
                self.boxes[name] = _bounds(shape[0], shift)
        base = drawn[drawn.index("<g ") : drawn.rindex("</svg>")]
        base = re.sub(r"<!--.*?-->|<title>.*?</title>|(?<=<g) id=\"[^\"]*\"", "", base, flags=re.S)
        self.picture = Picture(width, height, base.replace(f' font-family="{FONT}"', ""), alt=alt)


def _bounds(shape: str, shift: tuple[float, ...]) -> tuple[float, float, float, float]:
    if oval := re.findall(r'cx="(\S+)" cy="(\S+)" rx="(\S+)" ry="(\S+)"', shape):
        x, y, across, down = map(float, oval[0])
        xs, ys = (x - across, x + across), (y - down, y + down)
    else:
        xs, ys = zip(*[map(float, pair) for pair in re.findall(r"(-?[\d.]+),(-?[\d.]+)", shape)], strict=True)
    return min(xs) + shift[0], min(ys) + shift[1], max(xs) - min(xs), max(ys) - min(ys)
