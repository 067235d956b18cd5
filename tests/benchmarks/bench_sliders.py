"""Every slider of every lesson in Chromium, from key press to paint, beside `interact`.

The rival does what `interact` usually does on each move: work out the view, have Graphviz lay out its
trees, and have matplotlib draw its charts. It is spared the marks that move, which is in its favour.
"""

import gc
import io
from statistics import median

import ipywidgets
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import HTML, SVG, Image, display

import lecturelib as ll
from lecturelib.viz import Chart, Live, TreeView
from lecturelib.viz.render import Layout
from lecturelib.viz.render import run as graphviz
from tests import browser
from tests.benchmarks.harness import Row
from tests.refresh import LESSONS
from tests.widgets import run_cells

MOVES = 11
C_PAIR = [(".c-ours", "svg[role]"), (".c-rival", "pre")]
PAINT = """async ([box, handle, key, done]) => {
    await new Promise(resolve => setTimeout(resolve, 100 + 17 * Math.random()));  // any phase of a frame
    const shown = () => [...box.querySelectorAll(done)].find(node => node.checkVisibility());
    const content = shown()?.innerHTML;
    const painted = new Promise(resolve => {
        const watcher = new MutationObserver(() => {
            if (!shown() || shown().innerHTML === content) return;
            watcher.disconnect();
            requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
        });
        watcher.observe(box, {childList: true, subtree: true, characterData: true, attributes: true});
        setTimeout(() => resolve(null), 3000);  // this move did not change the picture
    });
    const start = performance.now();
    handle.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true, cancelable: true}));
    return painted;
}"""


def rival(live, name, settings):
    made = [thing for thing in gc.get_objects() if type(thing) in (Chart, Layout)]
    shown = live.picture.base + live.picture.overlay
    layouts = {t.dot for t in made if isinstance(t, Layout) and t.picture.base in shown}
    charts = {t._base: t for t in made if isinstance(t, Chart) and vars(t).get("_base", "?!") in shown}

    def redraw(i):
        view = getattr(live.view, "__wrapped__", live.view)
        picture = view(**live.values | {name: settings[i]})
        for dot in layouts:
            display(SVG(graphviz(dot, "svg")))
        for chart in charts.values():
            chart._ax.figure.savefig(png := io.BytesIO(), format="png", dpi=100)
            display(Image(png.getvalue()))
        if not layouts and not charts:
            display(SVG(picture.svg))
        print(i)

    return ipywidgets.interactive(redraw, i=ipywidgets.IntSlider(0, 0, len(settings) - 1))


def show_pairs(path):
    """In the kernel: each widget of a lesson that has sliders, and then a rival for each slider."""
    for number, live in enumerate(run_cells(path)[1], start=1):
        sliders = {name: c for name, c in getattr(live, "controls", {}).items() if hasattr(c, "stops")}
        if isinstance(live, Live) and sliders:
            display(live.add_class("ours"))
            for name, control in sliders.items():
                title = ipywidgets.Label(
                    f"widget {number}, {getattr(control, 'slider', control).description}"
                )
                display(ipywidgets.VBox([title, rival(live, name, control.stops)]).add_class("rival"))


def show_c():
    """In the kernel: the c widget on a noisy tree, and the same view written with `interact`."""
    problem, grid = ll.synthetic.bits(), np.linspace(0, 0.6, 61)
    tree = problem.with_truth(ll.grow(*problem.sample(150)))
    pruned = [ll.prune.pessimistic(tree, c).tree for c in grid]
    sizes, training, true = np.array([(t.n_nodes, t.errors / 150, t.holdout_errors) for t in pruned]).T
    dot = TreeView(tree).layout.dot

    def redraw(i):
        pruning = ll.prune.pessimistic(tree, grid[i])
        display(SVG(graphviz(dot, "svg")), HTML(pd.DataFrame(s.verdict for s in pruning.steps[:6]).to_html()))
        figure, (top, bottom) = plt.subplots(2, figsize=(3.3, 4.7), layout="constrained")
        top.step(grid, sizes)
        bottom.step(grid, training, label="training")
        bottom.step(grid, true, label="true")
        bottom.legend()
        for ax, name in [(top, "nodes"), (bottom, "error rate")]:
            ax.set(xlabel="c", ylabel=name)
            ax.axvline(grid[i])
        plt.show()
        print(i)

    display(ll.viz.c_widget(tree, start=0.1).add_class("c-ours"))
    display(ipywidgets.interactive(redraw, i=ipywidgets.IntSlider(10, 0, 60)).add_class("c-rival"))


def show_floor():
    """In the kernel: the least that any widget can do, which is to echo its slider."""
    slider, echo = ipywidgets.IntSlider(), ipywidgets.HTML()
    slider.observe(lambda _: setattr(echo, "value", f"<pre>{slider.value}</pre>"), "value")
    display(ipywidgets.VBox([slider, echo]).add_class("floor"))


def paint_times(box, done, moves=MOVES, slider=0):
    """Seconds for each move that changed the picture."""
    box.scroll_into_view_if_needed()
    handle, times = box.locator(".noUi-handle").nth(slider), []
    key = "ArrowRight"
    for _ in range(moves):
        now, top = (float(handle.get_attribute(f"aria-value{end}")) for end in ("now", "max"))
        key = "ArrowLeft" if now == top else "ArrowRight" if now == 0 else key
        times.append(box.page.evaluate(PAINT, [box.element_handle(), handle.element_handle(), key, done]))
    return [time / 1000 for time in times if time is not None]


def paint_time(box, done, moves=MOVES):
    return median(paint_times(box, done, moves))


def run():
    load = "import sys; sys.path.insert(0, {!r})\nfrom tests.benchmarks.bench_sliders import *\n"
    books = [[load.format(str(path.parents[1])) + f"show_pairs({str(path)!r})"] for path in LESSONS]
    books[0] += ["show_floor()", "show_c()"]
    with browser.jupyterlab(*books, height=900) as lab:
        for i, path in enumerate(LESSONS):
            lab.open(f"scratch{i}.ipynb")
            lab.run_all()
            lab.page.wait_for_timeout(2500)
            if not i:
                yield Row(
                    "the floor: a slider that only echoes its value",
                    paint_time(lab.page.locator(".floor"), "pre"),
                )
                ours, theirs = (paint_time(lab.page.locator(box), done, 21) for box, done in C_PAIR)
                yield Row("the c widget, 113 nodes", ours, "`interact`, written out in full", theirs, 5)
            rivals = iter(lab.page.locator(".rival").all())
            for ours in lab.page.locator(".ours").all():
                for slider in range(ours.locator(".noUi-handle").count()):
                    theirs, times = next(rivals), paint_times(ours, "svg[role]", slider=slider)
                    work = f"lesson {int(path.name[:2])}, {theirs.locator('> .widget-label').inner_text()}"
                    note = f"slowest move {1000 * max(times):.0f} ms"
                    yield Row(work, median(times), "`interact`", paint_time(theirs, "pre"), 5, note)
            lab.command("notebook:shutdown-kernel")
