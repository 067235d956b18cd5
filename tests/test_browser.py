"""The widgets in real JupyterLab."""

import json

from playwright.sync_api import expect

CELLS = [
    "import lecturelib as ll\nT = ll.examples.lecture_tree()\nll.viz.c_widget(T, start=0.1)",
    "ll.viz.c_widget(T, start=0.1)",
]
FADED = """w => [...w.querySelectorAll('svg[aria-hidden]')].filter(svg => svg.checkVisibility())
    .flatMap(svg => [...svg.querySelectorAll('g.node')])
    .filter(g => getComputedStyle(g).opacity < 1).length"""
WATCH = """w => {
    window.frames_seen = new Set();
    const look = () => {
        const all = [...w.querySelectorAll('svg[aria-hidden], svg[role]')];
        const layers = all.filter(svg => svg.checkVisibility()).length;
        frames_seen.add(`${w.getBoundingClientRect().height} ${layers}`);
        requestAnimationFrame(look);
    };
    look();
}"""


def test_the_c_slider_changes_the_tree_and_a_saved_notebook_keeps_its_pictures(browser):
    with browser.jupyterlab(CELLS, height=1500) as lab:
        page = lab.page
        lab.run_all()
        first, second = page.locator(".lecturelib-live").nth(0), page.locator(".lecturelib-live").nth(1)
        expect(browser.shown(second)).to_contain_text("13 of 13 nodes")
        expect(page.locator(".jp-OutputArea img:visible")).to_have_count(
            0
        )  # the stills hide behind live widgets
        assert first.evaluate(FADED) == 0

        first.evaluate(WATCH)
        for _ in range(10):
            first.locator(".noUi-handle").press("ArrowRight")
        expect(browser.shown(first)).to_contain_text("c = 0.2: 9 of 13 nodes")
        assert first.evaluate(FADED) == 2 * 4  # the four nodes under X3, and their branch labels
        for _ in range(20):
            first.locator(".noUi-handle").press("ArrowRight")
        expect(browser.shown(first)).to_contain_text("c = 0.4: 1 of 13 nodes")
        (frame,) = page.evaluate("[...frames_seen]")  # one height, and both layers, in every frame
        assert frame.endswith(" 2")
        assert second.evaluate(FADED) == 0

        lab.command("docmanager:save")
        saved = json.loads((lab.folder / "scratch0.ipynb").read_text())
        assert [[set(out["data"]) for out in cell["outputs"]] for cell in saved["cells"]] == [
            [{"image/png", "text/html", "text/plain"}]
        ] * 2
        lab.command("notebook:shutdown-kernel")
        lab.open("scratch0.ipynb")
        expect(page.locator(".jp-OutputArea img[alt*='13 of 13 nodes']:visible")).to_have_count(2)
        expect(page.get_by_text("model not found")).to_have_count(0)


TWO_SLIDERS = """from lecturelib import viz
def view(a, b, word):
    return viz.caption(f"a={a} b={b} {word}.")
viz.Live(view, a=viz.Steps(5), b=viz.slider("b", [10, 20, 30]), word=viz.menu("word", ["up", "down"]))"""
# No reply from the kernel can arrive while this runs.
PRESS_AND_READ = """(w, i) => {
    w.querySelectorAll('.noUi-handle')[i].dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowRight'}));
    return [...w.querySelectorAll('svg[role]')].filter(svg => svg.checkVisibility()).map(s => s.ariaLabel);
}"""


def test_a_move_does_not_wait_for_the_kernel_and_paints_what_the_kernel_would(browser):
    stepper = "import lecturelib as ll\nll.viz.stepper(ll.prune.reduced_error(ll.examples.lecture_tree()), 9)"
    plenty = "import lecturelib.viz.reel\nlecturelib.viz.reel.SECONDS = 600  # the machine may be busy"
    with browser.jupyterlab([plenty, TWO_SLIDERS, stepper], height=1500) as lab:
        lab.run_all()
        two, steps = (lab.page.locator(".lecturelib-live").nth(i) for i in (0, 1))
        reel = two.locator(".lecturelib-ahead")
        expect(reel).to_contain_text("a=5 b=10 up")
        assert two.evaluate(PRESS_AND_READ, 0) == ["a=1 b=10 up."]
        two.locator(".noUi-handle").nth(1).press("ArrowRight")
        expect(reel).to_contain_text("a=1 b=30 up")
        two.locator("select").select_option("down")
        expect(reel).to_contain_text("a=1 b=30 down")
        assert two.evaluate(PRESS_AND_READ, 1) == ["a=1 b=30 down."]
        two.get_by_text("next").click()
        expect(browser.shown(two)).to_have_text("a=2 b=30 down.")

        expect(steps.locator(".lecturelib-ahead")).to_contain_text("X3: 2 ≤ 2, so prune")
        steps.evaluate(PRESS_AND_READ, 0)
        expect(steps.locator(".lecturelib-now").last).to_contain_text("X3: 2 ≤ 2, so prune")
        canvas = steps.locator(".widget-gridbox")
        ahead = canvas.screenshot()
        steps.locator(".lecturelib-ahead style").evaluate("style => style.remove()")
        expect(steps.locator(".lecturelib-now svg[role]")).to_be_visible()
        assert canvas.screenshot() == ahead


def test_the_start_page_shows_T_on_its_first_screen_in_an_untrusted_clone(browser):
    from tests.refresh import LESSONS

    with browser.jupyterlab(LESSONS[0], kernel=False) as lab:
        expect(lab.page.locator(".jp-OutputArea img").first).to_be_in_viewport(ratio=0.75)
