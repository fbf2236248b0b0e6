"""Headless Firefox over WebDriver BiDi. Playwright's own protocol needs a patched build, which Debian's is not."""

import base64
import json
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from itertools import count

# Laying out the whole chapter takes seconds, and many more on a loaded machine.
PATIENCE_SECONDS = 300


class Firefox:
    """One tab. `events` holds what the page has asked for or logged."""

    def __init__(self, connection):
        self.connection, self.ids, self.events = connection, count(), []
        self.send("session.new", capabilities={})
        self.context = self.send("browsingContext.create", type="tab")["context"]
        self.send("session.subscribe", events=["log.entryAdded", "network.beforeRequestSent"], contexts=[self.context])

    def send(self, method, **parameters):
        self.connection.send(json.dumps({"id": next(self.ids), "method": method, "params": parameters}))
        while (message := json.loads(self.connection.recv(PATIENCE_SECONDS)))["type"] == "event":
            self.events.append(message["params"])
        assert message["type"] == "success", message
        return message["result"]

    def open(self, path, viewport):
        self.send("browsingContext.navigate", context=self.context, url="about:blank", wait="complete")
        self.send("browsingContext.setViewport", context=self.context, viewport=viewport)
        self.events.clear()
        self.send("browsingContext.navigate", context=self.context, url=path.as_uri(), wait="complete")
        self.evaluate("document.fonts.ready.then(() => true)")

    def evaluate(self, expression):
        script = f"Promise.resolve({expression}).then((value) => JSON.stringify(value ?? null))"
        answer = self.send("script.evaluate", expression=script, target={"context": self.context}, awaitPromise=True)
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def each(self, selector, expression):
        """The value of a JavaScript expression in `it`, for each element that the selector finds."""
        return self.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})].map((it) => {expression})")

    def press(self, selector, key):
        self.each(selector, "it.focus()")
        strokes = [{"type": "keyDown", "value": key}, {"type": "keyUp", "value": key}]
        keyboard = {"type": "key", "id": "keyboard", "actions": strokes}
        self.send("input.performActions", context=self.context, actions=[keyboard])

    def screenshot(self):
        return base64.b64decode(self.send("browsingContext.captureScreenshot", context=self.context)["data"])

    def complaints(self):
        """What was logged, and what was asked for beyond the page itself."""
        said = [event["request"]["url"] if "request" in event else event["text"] for event in self.events]
        return [text for text in said if not text.startswith(("data:", "file:"))]


@contextmanager
def running_firefox(profile):
    from websockets.sync.client import connect

    program = shutil.which("firefox-esr") or shutil.which("firefox")
    assert program, "these tests need firefox-esr or firefox on the PATH"
    # Bound and never listening: as Firefox's proxy, it refuses every request that would leave the machine.
    with socket.socket() as dead_end:
        dead_end.bind(("127.0.0.1", 0))
        proxy = {"type": 1, "socks": "127.0.0.1", "socks_port": dead_end.getsockname()[1], "failover_direct": False}
        preferences = (f'user_pref("network.proxy.{name}", {json.dumps(value)});\n' for name, value in proxy.items())
        (profile / "user.js").write_text("".join(preferences))
        command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            try:
                with connect(_address(profile, process), proxy=None, max_size=None, ping_interval=None) as connection:
                    yield Firefox(connection)
            finally:
                process.terminate()


def _address(profile, process):
    """Firefox writes it into the profile once it listens."""
    note, deadline = profile / "WebDriverBiDiServer.json", time.monotonic() + PATIENCE_SECONDS
    while not (note.exists() and note.read_text().rstrip().endswith("}")):
        if process.poll() is not None or time.monotonic() > deadline:
            raise RuntimeError("Firefox did not start")
        time.sleep(0.1)
    return "ws://{ws_host}:{ws_port}/session".format(**json.loads(note.read_text()))
