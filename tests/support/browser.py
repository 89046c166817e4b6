"""Drives headless Chromium over its DevTools pipe, with the standard library only.

    with Browser() as page:            # skips the test when there is no Chromium
        page.open(path)
        page.press("ArrowRight")
        assert page.run("document.title") == "..." and not page.errors
"""
import base64
import json
import os
import select
import shutil
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

PATIENCE = 120  # seconds
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--hide-scrollbars",
         "--remote-debugging-pipe"]
KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, "PageUp": 33, "PageDown": 34, "End": 35,
             "Home": 36, "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40}


def find_chromium():
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    for path in filter(None, map(shutil.which, names)):
        return path
    raise unittest.SkipTest("Chromium is not on PATH; CHROMIUM names it")


class Browser:
    """One tab. Since the last open(), `errors` holds every console error and uncaught exception,
    and `requests` every address that the page asked for, its own first."""

    def __init__(self, width=1200, height=900):
        command = [find_chromium(), *FLAGS] + (["--no-sandbox"] if os.geteuid() == 0 else [])
        self.errors, self.requests = [], []
        self._last_id, self._unread, self._session, self._loaded = 0, b"", None, False
        self._profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        # Chromium reads descriptor 3 and writes 4.
        self._process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", *command,
             f"--user-data-dir={self._profile.name}", "about:blank"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        try:
            target = self.call("Target.createTarget", url="about:blank")["targetId"]
            attached = self.call("Target.attachToTarget", targetId=target, flatten=True)
            self._session = attached["sessionId"]
            for domain in ("Page", "Runtime", "Log", "Network"):
                self.call(f"{domain}.enable")
            self.viewport(width, height)
        except BaseException:
            self.close()
            raise

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close()

    def close(self):
        self._process.stdin.close()
        try:
            self._process.wait(10)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        self._process.stdout.close()
        self._profile.cleanup()

    def _receive(self):
        while b"\0" not in self._unread:
            pipe = self._process.stdout.fileno()
            more = os.read(pipe, 1 << 20) if select.select([pipe], [], [], PATIENCE)[0] else b""
            if not more:
                raise RuntimeError("Chromium has stopped answering")
            self._unread += more
        text, self._unread = self._unread.split(b"\0", 1)
        message = json.loads(text)
        self._note(message.get("method"), message.get("params"))
        return message

    def _note(self, event, about):
        if event == "Page.loadEventFired":
            self._loaded = True
        elif event == "Network.requestWillBeSent":
            self.requests.append(about["request"]["url"])
        elif event == "Runtime.exceptionThrown":
            self.errors.append(json.dumps(about["exceptionDetails"]))
        elif event == "Runtime.consoleAPICalled" and about["type"] in ("error", "assert"):
            self.errors.append(json.dumps(about["args"]))
        elif event == "Log.entryAdded" and about["entry"]["level"] == "error":
            self.errors.append(about["entry"]["text"])

    def call(self, method, **params):
        """Any command of the DevTools protocol."""
        self._last_id += 1
        message = {"id": self._last_id, "method": method, "params": params}
        if self._session:
            message["sessionId"] = self._session
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        self._process.stdin.flush()
        while (answer := self._receive()).get("id") != self._last_id:
            pass
        if "error" in answer:
            raise RuntimeError(f"{method}: {answer['error']}")
        return answer["result"]

    def go(self, url):
        self._loaded = False
        failure = self.call("Page.navigate", url=url).get("errorText")
        if failure:
            raise RuntimeError(f"{url}: {failure}")
        while not self._loaded:
            self._receive()

    def open(self, path, fragment=""):
        """Loads a file afresh, and waits until it has loaded."""
        self.go("about:blank")
        self.errors, self.requests = [], []
        self.go(Path(path).resolve().as_uri() + fragment)

    def run(self, script):
        """The value of JavaScript, awaited if it is a promise. It must be fit for JSON."""
        answer = self.call("Runtime.evaluate", expression=script, returnByValue=True,
                           awaitPromise=True)
        if "exceptionDetails" in answer:
            raise AssertionError(f"{script}: {answer['result'].get('description')}")
        return answer["result"].get("value")

    def wait_for(self, script):
        deadline = time.monotonic() + PATIENCE
        while not self.run(script):
            if time.monotonic() > deadline:
                raise AssertionError(f"never true: {script}")
            time.sleep(0.02)

    def press(self, key, shift=False):
        """`key` is as in KeyboardEvent.key: "a", " ", "ArrowRight"."""
        code = KEY_CODES.get(key) or ord(key.upper())
        text = key if len(key) == 1 else "\r" if key == "Enter" else ""
        event = {"key": key, "windowsVirtualKeyCode": code, "modifiers": 8 if shift else 0}
        self.call("Input.dispatchKeyEvent", type="keyDown", text=text, **event)
        self.call("Input.dispatchKeyEvent", type="keyUp", **event)

    def click(self, selector, across=0.5):
        """A real click, `across` the element's width from its left."""
        box = self.run(f"""(element => {{
            element.scrollIntoView({{block: "nearest"}});
            return element.getBoundingClientRect().toJSON();
        }})(document.querySelector({json.dumps(selector)}))""")
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1,
                      x=box["x"] + across * box["width"], y=box["y"] + box["height"] / 2)

    def viewport(self, width, height, mobile=False):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=mobile)

    def media(self, kind="screen", dark=False):
        """`kind` is "screen" or "print"."""
        scheme = {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}
        self.call("Emulation.setEmulatedMedia", media=kind, features=[scheme])

    def screenshot(self, path, whole_page=False):
        options = {}
        if whole_page:
            size = self.call("Page.getLayoutMetrics")["cssContentSize"]
            options = {"captureBeyondViewport": True, "clip": {**size, "scale": 1}}
        picture = self.call("Page.captureScreenshot", **options)["data"]
        Path(path).write_bytes(base64.b64decode(picture))

    def pdf(self, path):
        document = self.call("Page.printToPDF", printBackground=True)["data"]
        Path(path).write_bytes(base64.b64decode(document))
