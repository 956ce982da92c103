"""Firefox and WebKit, through Selenium. Playwright cannot drive them as Debian builds them."""

import json
import os
import subprocess
import time
from abc import ABC, abstractmethod
from contextlib import closing, contextmanager

from selenium import webdriver
from selenium.webdriver.common.bidi.common import command_builder
from selenium.webdriver.remote.command import Command
from selenium.webdriver.remote.websocket_connection import WebSocketConnection

PATIENCE = 300  # seconds; on a busy machine, WebKit can take half of them to start Pyodide
# A test's page lives too briefly to repay an optimising compiler, and there is no GPU to draw it.
WEBKIT_VARIABLES = {
    "JSC_useOMGJIT": "0",
    "JSC_useFTLJIT": "0",
    "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
    "GDK_BACKEND": "x11",
}
# These turn off what Firefox would fetch or send by itself.
FIREFOX_SETTINGS = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "browser.newtabpage.enabled": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "browser.startup.homepage_override.mstone": "ignore",
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.getAddons.cache.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}
# It waits until the page has stopped moving the element.
PLACE = """async (selector, nth, across, down) => {
  const nextFrame = () => new Promise(requestAnimationFrame);
  let place = null;
  let before = null;
  do {
    before = place;
    await nextFrame().then(nextFrame);
    const box = document.querySelectorAll(selector)[nth].getBoundingClientRect();
    place = [box.left + across * box.width, box.top + down * box.height].map(Math.round);
  } while (String(place) !== String(before));
  return place;
}"""


def wait_until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, f"This never came true: {what}"
        time.sleep(0.1)


class Window(ABC):
    """A browser's window, with a mouse."""

    @abstractmethod
    def visit(self, address): ...

    @abstractmethod
    def evaluate(self, script):
        """The value of a script's last statement, awaited if it is a promise."""

    @abstractmethod
    def perform(self, actions):
        """Act out input, given in WebDriver's form."""

    @abstractmethod
    def resize(self, width, height): ...

    def wait_for(self, expression):
        wait_until(lambda: self.evaluate(f"Boolean({expression})"), expression)

    def place(self, selector, nth=0, across=0.5, down=0.5):
        """A point of an element, in the window's pixels."""
        return self.evaluate(f"({PLACE})({json.dumps(selector)}, {nth}, {across}, {down})")

    def drag(self, start, *onwards):
        """Press at the first place, move through the others, and let go."""
        moves = [{"type": "pointerMove", "x": x, "y": y} for x, y in (start, *onwards)]
        press = {"type": "pointerDown", "button": 0}
        release = {"type": "pointerUp", "button": 0}
        steps = [moves[0], press, *moves[1:], release]
        self.perform([{"type": "pointer", "id": "mouse", "actions": steps}])

    def click(self, selector, **where):
        self.drag(self.place(selector, **where))


class FirefoxWindow(Window):
    """Debian has no geckodriver, but Firefox itself speaks the WebDriver BiDi protocol."""

    def __init__(self, connection):
        self.connection = connection
        self.send("session.new", capabilities={})
        self.tab = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **parameters):
        return self.connection.execute(command_builder(method, parameters))

    def visit(self, address):
        self.send("browsingContext.navigate", context=self.tab, url=address, wait="complete")

    def evaluate(self, script):
        value = f"Promise.resolve(eval({json.dumps(script)}))"
        as_json = f"{value}.then((it) => JSON.stringify(it ?? null))"
        target = {"context": self.tab}
        answer = self.send("script.evaluate", expression=as_json, target=target, awaitPromise=True)
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def perform(self, actions):
        self.send("input.performActions", context=self.tab, actions=actions)

    def resize(self, width, height):
        size = {"width": width, "height": height}
        self.send("browsingContext.setViewport", context=self.tab, viewport=size)


class WebKitWindow(Window):
    def __init__(self, driver):
        self.driver = driver

    def visit(self, address):
        self.driver.get(address)

    def evaluate(self, script):
        return self.driver.execute_script("return eval(arguments[0])", script)

    def perform(self, actions):
        self.driver.execute(Command.W3C_ACTIONS, {"actions": actions})

    def resize(self, width, height):
        self.driver.set_window_rect(width=width, height=height)
        self.wait_for(f"innerWidth === {width}")


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def firefox(program, folder):
    lines = [f'user_pref("{name}", {json.dumps(it)});\n' for name, it in FIREFOX_SETTINGS.items()]
    (folder / "user.js").write_text("".join(lines))
    # Without the second of these, Firefox ignores services.settings.server.
    variables = {"HOME": str(folder), "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}
    options = ["--headless", "--no-remote", "--remote-debugging-port=0", "--profile", folder]
    with running([program, *options], env=os.environ | variables) as process:
        notice = folder / "WebDriverBiDiServer.json"
        wait_until(lambda: notice.exists() and notice.read_text(), "Firefox has started")
        address = "ws://{ws_host}:{ws_port}/session".format(**json.loads(notice.read_text()))
        with closing(WebSocketConnection(address, timeout=PATIENCE, interval=0.01)) as connection:
            yield FirefoxWindow(connection)
            # While Firefox runs, the connection takes ten seconds to close.
            process.terminate()
            process.wait()


@contextmanager
def webkit(folder):
    """Its MiniBrowser fetches nothing by itself. It needs a screen, and Xvfb is one."""
    screen = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1600x1000x24"]
    with running(screen, stdout=subprocess.PIPE, text=True) as xvfb:
        display = f":{xvfb.stdout.readline().strip()}"
        variables = WEBKIT_VARIABLES | {"HOME": str(folder), "DISPLAY": display}
        service = webdriver.WebKitGTKService(env=os.environ | variables)
        with webdriver.WebKitGTK(service=service) as driver:
            driver.set_script_timeout(PATIENCE)
            yield WebKitWindow(driver)
