"""The HTML player, in a real browser driven through its debugging pipe."""

import json
import os
import re
import select
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import replace

import pytest

from knnlab import i18n
from knnlab.core.narration.steps import Level
from knnlab.core.narration.trace import Timeline
from knnlab.document.model import Notes
from knnlab.document.run import run_document
from knnlab.document.view import View
from knnlab.export.animation import save_animation
from knnlab.export.figure.style import FigureStyle
from knnlab.scene.appearance import LIGHT, channels
from tests.patience import PATIENCE_SECONDS

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")
CHROMIUM = next(filter(None, map(shutil.which, BROWSERS)), None)
FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--remote-debugging-pipe",
    "--window-size=1280,720",
)
KEY_CODES = {"ArrowLeft": 37, "ArrowRight": 39, "Home": 36, "End": 35, " ": 32}
KEY_CODES |= {"PageUp": 33, "PageDown": 34}


class Tab:
    def __init__(self, process):
        self._process, self._sent, self._unread, self._session = process, 0, b"", {}
        self.events = []
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        self.call("Runtime.enable")
        self.call("Network.enable")

    def call(self, method, **params):
        self._sent += 1
        request = {"id": self._sent, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(request).encode() + b"\0")
        while (message := self._receive()).get("id") != self._sent:
            self.events.append(message)
        return message["result"]

    def _receive(self):
        while b"\0" not in self._unread:
            assert select.select([self._process.stdout], [], [], 120)[0], "Chromium is silent"
            more = self._process.stdout.read(2**16)
            assert more, "Chromium has stopped"
            self._unread += more
        message, self._unread = self._unread.split(b"\0", 1)
        return json.loads(message)

    def read(self, expression):
        return self.call("Runtime.evaluate", expression=expression, returnByValue=True)[
            "result"
        ].get("value")

    def wait_for(self, expression):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not self.read(expression):
            assert time.monotonic() < deadline, expression
            time.sleep(0.05)

    def go_back(self):
        """The browser's own Back. Nothing is asked of the page until it has changed, as a
        question that is under way at that moment gets an error."""
        history = self.call("Page.getNavigationHistory")
        earlier = history["entries"][history["currentIndex"] - 1]
        self.call("Page.enable")
        seen = len(self.events)
        self.call("Page.navigateToHistoryEntry", entryId=earlier["id"])
        while not any(each.get("method") == "Page.frameNavigated" for each in self.events[seen:]):
            self.events.append(self._receive())

    def press(self, key):
        for kind in ("rawKeyDown", "keyUp"):
            self.call(
                "Input.dispatchKeyEvent", type=kind, key=key, windowsVirtualKeyCode=KEY_CODES[key]
            )

    def click(self, name):
        self.wait_for("typeof tapped == 'undefined' || performance.now() > tapped + 600")
        box = self.read(f"document.getElementById('{name}').getBoundingClientRect().toJSON()")
        place = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **place)

    def resize(self, width, height):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)


@contextmanager
def browsing(path, profile):
    flags = [*FLAGS, f"--user-data-dir={profile}", *["--no-sandbox"] * (os.geteuid() == 0)]
    # Chromium listens on descriptor 3 and answers on 4.
    command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", CHROMIUM, *flags]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as process:
        try:
            tab = Tab(process)
            tab.call("Page.navigate", url=path.as_uri())
            tab.wait_for("document.readyState == 'complete' && window.counter?.textContent")
            yield tab
        finally:
            process.terminate()


def pixels_of(canvas, colour):
    pixel = int.from_bytes(bytes(channels(colour)), "little")
    pixels = f"{canvas}.getContext('2d').getImageData(0, 0, {canvas}.width, {canvas}.height)"
    return f"new Uint32Array({pixels}.data.buffer).filter(p => p == {pixel}).length"


@pytest.mark.skipif(sys.platform == "win32", reason="the debugging pipe needs a POSIX shell")
@pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not on the PATH")
def test_the_player_steps_with_keys_and_buttons_offline(tmp_path, run, awkward_names):
    i18n.set_language("fr")
    path, title = tmp_path / "run.html", " ".join(awkward_names)
    style = FigureStyle(width=960, height=600, dpi=96, title=title)
    save_animation(run, View(), path, style, level=Level.POINT)
    steps, code = Timeline(run.trace, Level.POINT), run.document.settings.method.pseudocode

    with browsing(path, tmp_path / "profile") as tab:

        def shows(index):
            lit = tab.read("document.querySelector('li[aria-current]').textContent")
            assert tab.read("sentence.textContent") == str(steps[index].message)
            assert lit == str(code[steps[index].line].text)

        shows(0)
        assert tab.read("document.querySelector('h1').textContent") == title
        assert tab.read("document.documentElement.lang + forward.title") == "frÉtape suivante"
        in_legend = tab.read(pixels_of("canvas", LIGHT.clusters[1]))
        for key, index in [
            ("ArrowLeft", 0),
            ("ArrowRight", 1),
            ("ArrowRight", 2),
            ("ArrowLeft", 1),
        ]:
            tab.press(key)
            shows(index)
        tab.press("End")
        shows(-1)
        assert tab.read(pixels_of("canvas", LIGHT.clusters[1])) > 3 * in_legend
        assert tab.read(pixels_of("plot", LIGHT.accent))
        tab.click("back")
        shows(-2)
        tab.click("scrubber")
        middle = int(tab.read("scrubber.value"))
        assert abs(middle - len(steps) / 2) <= 1
        tab.press("ArrowRight")
        shows(middle + 1)
        tab.press("Home")
        tab.press(" ")
        assert tab.read("document.getElementById('play').ariaPressed") == "true"
        shows(1)

        assert [each for each in tab.events if each["method"] == "Runtime.exceptionThrown"] == []
        requests = [
            e["params"]["request"]["url"]
            for e in tab.events
            if e["method"] == "Network.requestWillBeSent"
        ]
        assert requests == [path.as_uri()]


PLACES = """JSON.stringify([...document.querySelectorAll("nav button, nav input, nav select")]
    .map((each) => each.getBoundingClientRect()))"""
IN_VIEW = """((each) => {
    const box = each.getBoundingClientRect();
    return [[box.left + 4, (box.top + box.bottom) / 2], [box.right - 4, (box.top + box.bottom) / 2]]
        .every((spot) => each.contains(document.elementFromPoint(...spot)));
})(document.querySelector("%s"))"""
SMALLEST_TEXT = """(() => {
    const pen = canvas.getContext("2d"), sizes = [];
    pen.fillText = () => {
        const { a, b } = pen.getTransform();
        sizes.push(pen.font.match(/([\\d.]+)px/)[1] * Math.hypot(a, b));
    };
    redraw();
    delete pen.fillText;
    return Math.min(...sizes);
})()"""


@pytest.mark.skipif(sys.platform == "win32", reason="the debugging pipe needs a POSIX shell")
@pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not on the PATH")
def test_the_page_on_phones_and_after_back(tmp_path, run):
    run = run_document(replace(run.document, notes={"en": Notes("Read", "A long line.\n" * 60)}))
    path, total = tmp_path / "run.html", len(Timeline(run.trace, Level.POINT))
    count = save_animation(run, View(), path, level=Level.POINT, first=2)

    with browsing(path, tmp_path / "profile") as tab:
        assert tab.read("extract.textContent") == f"Extract: steps 3 to {total} of {total}"
        tab.click("lesson")
        for width, height in [(390, 720), (844, 340), (320, 568), (1024, 768)]:
            tab.resize(width, height)
            tab.press("Home")
            places = tab.read(PLACES)
            tab.press("End")
            assert tab.read(PLACES) == places and tab.read("scrubber.clientWidth") > 120
            assert tab.read("document.documentElement.scrollHeight") == height
            for part in ("#first", "#speed", "#counter", "#canvas", "summary", "[aria-current]"):
                assert tab.read(IN_VIEW % part), (width, part)
            assert tab.read(SMALLEST_TEXT) >= 9
        assert tab.read("plot.clientHeight / plot.clientWidth") > 0.75

        tab.read("speed.value = 30")
        began = time.monotonic()
        tab.press(" ")
        assert tab.read("lesson.open && scrubber.value < scrubber.max")
        tab.wait_for("scrubber.value == scrubber.max")
        usual = tab.read("steps.reduce((sum, step) => sum + step.milliseconds, 0)") / 1000
        assert time.monotonic() - began < usual / 2

        tab.click("back")
        sentence = tab.read("sentence.textContent")
        tab.wait_for(f"history.state?.step == {count - 2}")
        tab.call("Page.navigate", url="about:blank")
        tab.wait_for("location.href == 'about:blank'")
        tab.go_back()
        tab.wait_for("window.sentence?.textContent && document.readyState == 'complete'")
        assert tab.read("[+scrubber.value, sentence.textContent]") == [count - 2, sentence]


def test_the_page_is_compact_and_users_text_cannot_close_its_script(tmp_path, run):
    count = save_animation(run, View(), tmp_path / "run.html", level=Level.POINT)
    page = (tmp_path / "run.html").read_text(encoding="utf-8")
    data = json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])
    steps = data["clips"][0]["steps"]
    assert len(steps) == count and any("</script>" in step["sentence"] for step in steps)
    assert (
        page.count("</script>") == 2
        and "<!--" not in page
        and "http" not in page.replace("http-equiv", "")
    )
    assert len(page) < 20_000 + 2000 * count


def test_the_teachers_notes_reach_the_page_as_text(tmp_path, run):
    notes = {"en": Notes("<b>Links</b>", "Look at $C1.\n</p> & why?")}
    save_animation(run_document(replace(run.document, notes=notes)), View(), tmp_path / "run.html")
    page = (tmp_path / "run.html").read_text(encoding="utf-8")
    assert "<summary>&lt;b&gt;Links&lt;/b&gt;</summary>" in page
    assert "<p>Look at $C1.<br>&lt;/p&gt; &amp; why?</p>" in page
