"""The lessons as slides, at 1280x720 in real JupyterLab."""

import nbformat
import pytest
from playwright.sync_api import expect

from tests import slides
from tests.browser import shown
from tests.refresh import LESSONS

NOTEBOOKS = {path: nbformat.read(path, 4) for path in LESSONS}
DECKS = [path for path, notebook in NOTEBOOKS.items() if slides.has_slides(notebook)]
ACTIVE = "jupyterapp.shell.currentWidget.content.activeCellIndex"


def test_the_lecture_has_slides_in_one_style():
    assert {*LESSONS[1:6], *LESSONS[7:9]} <= set(DECKS)
    for path in DECKS:
        assert NOTEBOOKS[path].metadata[slides.STYLE_KEY] == slides.STYLE, f"refresh {path.name}"
        # The deck loses a cell marked "-", and spends a key press on an unmarked one.
        assert {slides.kind(cell) for cell in NOTEBOOKS[path].cells} <= {"slide", "fragment", "skip"}
        assert slides.kind(NOTEBOOKS[path].cells[-1]) != "skip"  # or the deck opens blank after Run All


def move_c(page):
    """Move the slider on a slide, and then leave and come back with a clicker's keys."""
    widget, here = page.locator(f"{slides.SHOWN} .lecturelib-live"), page.evaluate(ACTIVE)
    for _ in range(20):
        widget.locator(".noUi-handle").press("ArrowRight")
    expect(shown(widget)).to_contain_text("c = 0.2: 9 of 13 nodes")
    assert page.evaluate(ACTIVE) == here
    widget.click()  # on the picture: a slider would keep Page Down for itself
    page.keyboard.press("PageDown")
    page.wait_for_function(f"{ACTIVE} > {here}", timeout=30_000)
    page.keyboard.press("PageUp")
    expect(shown(widget)).to_contain_text("c = 0.2: 9 of 13 nodes")


@pytest.mark.parametrize("path", DECKS, ids=lambda path: path.stem)
def test_no_slide_overflows_and_widgets_are_live(browser, path):
    faults, widgets, moved = [], 0, False
    with browser.jupyterlab(path, windowing=slides.WINDOWING) as lab:
        lab.run_all()
        for number in slides.walk(lab, NOTEBOOKS[path]):
            faults += [f"slide {number}: {fault}" for fault in lab.page.evaluate(slides.OVERFLOW)]
            live = lab.page.locator(f"{slides.SHOWN} .lecturelib-live")
            widgets += live.count()
            if path == LESSONS[4] and shown(live).filter(has_text="c = 0: 13 of 13 nodes").count():
                move_c(lab.page)
                moved = True
    assert faults == [] and widgets and moved == (path == LESSONS[4])
