"""Real JupyterLab in Chromium, on a throwaway copy of some notebooks.

To look at a lesson: python -m tests.browser NOTEBOOK FOLDER [--dark] [--no-run]
"""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
PATIENCE = 180_000  # milliseconds; the machine may be busy with other tests


@contextmanager
def chromium(width=1280, height=720):
    """A blank page."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        page = browser.new_page(viewport={"width": width, "height": height})
        page.set_default_timeout(PATIENCE)
        expect.set_options(timeout=60_000)
        yield page
        browser.close()


def shown(widget):
    """The moving part of the picture that a widget shows now. Its other pictures are in the page, hidden."""
    return widget.locator("svg[role]:visible")


class Lab:
    def __init__(self, page, url, token, folder):
        self.page, self.url, self.token, self.folder = page, url, token, folder

    def open(self, name):
        self.page.goto(f"{self.url}/doc/tree/{name}?token={self.token}")
        self.page.wait_for_selector(".jp-Notebook .jp-Cell")
        self.page.evaluate("async () => { await jupyterapp.restored; jupyterapp.shell.collapseLeft() }")
        self.page.wait_for_function("jupyterapp.shell.currentWidget?.context?.isReady")

    def command(self, name, **arguments):
        """Run one of JupyterLab's commands, and wait for it."""
        self.page.evaluate("async ([n, a]) => { await jupyterapp.commands.execute(n, a) }", [name, arguments])

    def run_all(self):
        self.page.wait_for_function(
            "jupyterapp.shell.currentWidget.sessionContext.session?.kernel?.status == 'idle'"
        )
        self.command("notebook:run-all-cells")
        self.page.wait_for_timeout(1000)
        errors = self.page.locator("[data-mime-type='application/vnd.jupyter.stderr']").all_inner_texts()
        assert not any("Traceback" in text for text in errors), errors


@contextmanager
def jupyterlab(*notebooks, dark=False, width=1280, height=720, kernel=True, windowing="none"):
    """A Lab showing the first notebook, untrusted as in a fresh clone. Give paths, or lists of code cells."""
    with tempfile.TemporaryDirectory() as temporary, socket.socket() as probe:
        home, token = Path(temporary), secrets.token_hex(8)
        folder = home / "course"
        names = [_place(notebook, folder, i) for i, notebook in enumerate(notebooks)]
        _settings(home / "settings", dark, kernel, windowing)
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        probe.close()
        places = [
            "JUPYTER_CONFIG_DIR",
            "JUPYTER_DATA_DIR",
            "JUPYTER_RUNTIME_DIR",
            "JUPYTERLAB_WORKSPACES_DIR",
        ]
        environment = {name: str(home / name) for name in places} | {
            "JUPYTERLAB_SETTINGS_DIR": str(home / "settings")
        }
        options = [
            f"--port={port}",
            "--ServerApp.port_retries=0",
            f"--IdentityProvider.token={token}",
            "--no-browser",
        ]
        options += ["--LabApp.expose_app_in_browser=True", "--LabApp.extension_manager=readonly"]
        with open(home / "log", "w") as log:
            line = [sys.executable, "-m", "lecturelib.lab", str(folder), *options]
            server = subprocess.Popen(line, env=os.environ | environment, stdout=log, stderr=log)
        try:
            while "is running at" not in (home / "log").read_text():
                assert server.poll() is None, (home / "log").read_text()
                time.sleep(0.2)
            with chromium(width, height) as page:
                lab = Lab(page, f"http://127.0.0.1:{port}", token, folder)
                lab.open(names[0])
                yield lab
        finally:
            server.terminate()
            server.wait()


def _place(notebook, folder, number):
    import nbformat

    folder.mkdir(exist_ok=True)
    if not isinstance(notebook, list):
        return Path(shutil.copy(notebook, folder)).name
    made = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code) for code in notebook])
    made.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(made, folder / f"scratch{number}.ipynb")
    return f"scratch{number}.ipynb"


def _settings(folder, dark, kernel, windowing):
    for name, values in {
        "apputils-extension/themes": {"theme": "JupyterLab Dark" if dark else "JupyterLab Light"},
        "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
        "notebook-extension/tracker": {"windowingMode": windowing, "autoStartDefaultKernel": kernel},
    }.items():
        path = folder / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))


def screenshots(notebook, folder, dark=False, run=True):
    """Save the lesson a screen at a time, answers unfolded; then each widget with its sliders moved."""
    folder.mkdir(parents=True, exist_ok=True)
    with jupyterlab(notebook, dark=dark, width=1100, height=1900) as lab:
        if run:
            lab.run_all()
        page, scroller = lab.page, lab.page.locator(".jp-Notebook .jp-WindowedPanel-outer")
        page.wait_for_timeout(2000)
        page.evaluate("document.querySelectorAll('.jp-Notebook details').forEach(d => d.open = true)")
        length = page.locator(".jp-Notebook .jp-WindowedPanel-viewport").bounding_box()["height"]
        for i, top in enumerate(range(0, int(length), 1750)):
            scroller.evaluate("(node, top) => node.scrollTop = top", top)
            page.wait_for_timeout(400)
            page.screenshot(path=folder / f"page_{i:02}.png")
        for i, widget in enumerate(page.locator(".lecturelib-live").all()):
            for handle in widget.locator(".noUi-handle:visible").all():
                for _ in range(3):
                    handle.press("ArrowRight")
            page.wait_for_timeout(1500)
            widget.screenshot(path=folder / f"widget_{i:02}.png")


if __name__ == "__main__":
    screenshots(Path(sys.argv[1]), Path(sys.argv[2]), "--dark" in sys.argv, "--no-run" not in sys.argv)
