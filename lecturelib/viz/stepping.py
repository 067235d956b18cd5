"""Step through any pruning, forward and back."""

from functools import cache, lru_cache
from os import PathLike
from pathlib import Path

from .. import checks
from ..prune.steps import Method, Pruning, Step
from .controls import Steps
from .live import Live
from .picture import Picture, above, beside, caption, table
from .style import GREY, RED
from .tree_view import TreeView

WIDTH, TREE_WIDTH, HEIGHT, LOG_ROWS = 900, 520, 470, 6


def inequality(step: Step, method: Method) -> tuple[str, str, str]:
    """A step's two sides and the sign between them. Each side has its working, if the method shows any."""
    left, sign, right = step.verdict.parts()
    workings = method.working(step) if method.working else ("", "")
    left, right = (
        f"{work} = {side}" if work else side for work, side in zip(workings, (left, right), strict=True)
    )
    return left, sign, right


def node_name(step: Step, view: TreeView) -> str:
    return f"#{step.node.id} {step.node.name}" if view.small else step.node.name


def stepper(pruning: Pruning, start: int = 0) -> Live:
    """Each decision takes two steps: first its numbers, so that the class can vote, and then its outcome."""
    if not isinstance(pruning, Pruning):
        raise ValueError(f"stepper needs what a pruner returns, not a {type(pruning).__name__}")
    steps, method, side = pruning.steps, pruning.method, WIDTH - TREE_WIDTH - 12
    after = lru_cache(64)(pruning.after)

    @cache
    def layout(n_steps: int) -> TreeView:
        tree = after(n_steps)
        may_read = method.reads_holdout or method == Method()  # a rule with no description might
        return TreeView(tree, TREE_WIDTH, HEIGHT, "edges" if tree.root.holdout and may_read else "nodes")

    def view(step: int) -> Picture:
        done, at = step // 2, (step - 1) // 2
        # Raising moves nodes and changes their counts, so only then is the tree laid out anew.
        shape = layout(next((i + 1 for i in reversed(range(done)) if steps[i].action == "raise"), 0))
        now, left, right, outcome, marks = after(done), "", "", "Press next to begin.", []
        if not steps:
            outcome = "A single leaf has nothing to prune."
        if step:
            current = steps[at]
            left, _, right = inequality(current, method)
            marks = [shape.ring((current.result if at < done else current.node).id)]
            sign = "≤" if current.verdict.op == "<=" else "<"
            question = f"is the first {sign} the second?"
            outcome = f"{node_name(current, shape)}: " + (
                f"{current.verdict}, so {current.action}." if at < done else question
            )
        log = [(node_name(s, shape), s.verdict, s.action) for s in steps[max(done - LOG_ROWS, 0) : done]]
        holdout = f", holdout {now.holdout_errors:.4g}" if now.root.holdout else ""
        panel = above(
            caption(method.name, side, bold=True),
            caption(method.left, side, size=15, colour=GREY),
            caption(left, side, size=19),
            caption(method.right, side, size=15, colour=GREY),
            caption(right, side, size=19),
            caption(outcome, side, lines=2, size=18, colour=RED, bold=True),
            table(["node", "verdict", ""], log, [125, 170, 65], LOG_ROWS),
            caption(
                f"{now.n_nodes} nodes\nerrors: training {now.errors:.4g}{holdout}", side, lines=2, size=16
            ),
        )
        return beside(shape.picture(now, marks), panel.fit(side, HEIGHT))

    return Live(view, step=Steps(2 * len(steps), start))


def save_steps(pruning: Pruning, folder: str | PathLike[str], kind: str = "pdf") -> list[Path]:
    """Save each frame of the stepper as step_000.pdf, step_001.pdf, ... (or "png", "svg"), for slides."""
    checks.one_of("kind", kind, ["pdf", "png", "svg"])
    view = stepper(pruning).view
    checks.whole("the number of decisions to export (take a smaller tree)", len(pruning.steps), 0, 499)
    Path(folder).mkdir(parents=True, exist_ok=True)
    paths = [Path(folder, f"step_{step:03}.{kind}") for step in range(2 * len(pruning.steps) + 1)]
    for step, path in enumerate(paths):
        view(step).save(path)
    return paths
