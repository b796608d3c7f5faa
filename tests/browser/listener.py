"""A student who has only the keyboard, and what Chromium's accessibility tree gives a screen reader."""

from tests.browser.student import IDLE

_MOST_TRIES = 150


def _value(node, name):
    return node.get(name, {}).get("value", "")


def _state(node, name):
    return next((_value(one, "value") for one in node.get("properties", []) if one["name"] == name), None)


class Listener:
    """The whole tree is slow to fetch, so the focus and the live regions are asked for by themselves."""

    def __init__(self, page):
        self._page, self._protocol = page, page.context.new_cdp_session(page)
        self._tree, self._live_regions, self.is_playing = {}, [], False

    def _wait(self):
        """The page is asked only whether it is still waiting for the server."""
        if not self.is_playing:
            self._page.evaluate(IDLE)

    def _ask(self, method, **fields):
        return self._protocol.send(f"Accessibility.{method}", fields)["nodes"]

    @property
    def _nodes(self):
        if not self._tree:
            self._wait()
            self._tree = {node["nodeId"]: node for node in self._ask("getFullAXTree")}
            self._live_regions = [node for node in self._under(self._root) if _state(node, "live") == "polite"]
        return self._tree

    @property
    def _root(self):
        return next(iter(self._nodes.values()))

    def _under(self, node):
        if not node["ignored"]:
            yield node
        for child in node.get("childIds", []):
            if child in self._nodes:
                yield from self._under(self._nodes[child])

    def find(self, role, name="", within=None):
        nodes = self._under(within or self._root)
        return [node for node in nodes if _value(node, "role") == role and _value(node, "name").startswith(name)]

    def text(self, node=None):
        return " ".join(" ".join(_value(one, "name") for one in self.find("StaticText", within=node)).split())

    def table(self, caption=""):
        rows = self.find("row", within=self.find("table", caption)[0])
        return [[self.text(self._nodes[cell]) for cell in row["childIds"]] for row in rows]

    def announced(self):
        """What the live regions hold. As for a screen reader, they must have been there before the key was pressed."""
        self._wait()
        regions = (region["backendDOMNodeId"] for region in self._live_regions)
        texts = (text for one in regions for text in self._ask("queryAXTree", backendNodeId=one, role="StaticText"))
        return " ".join(" ".join(_value(text, "name") for text in texts if not text["ignored"]).split())

    def hears(self, words):
        for _ in range(_MOST_TRIES):
            if words in self.announced():
                return True
            self._page.wait_for_timeout(100)
            self._tree = {}
        raise AssertionError(f"“{words}” was never said. The last words were: {self.announced()}")

    def press(self, *keys):
        for key in keys:
            self._page.keyboard.press(key)
        self._tree = {}

    def go_to(self, role, name):
        """By Tab and Shift+Tab alone."""
        for _ in range(12):
            focusable = [node for node in self._under(self._root) if _state(node, "focusable")][1:]
            stops = [node for node in focusable if _value(node, "role") != "option"]
            wanted = stops.index(self.find(role, name)[0])
            here = next((index for index, node in enumerate(stops) if _state(node, "focused")), -1)
            self.press(*["Tab"] * (wanted - here), *["Shift+Tab"] * (here - wanted))
            (now,) = self._ask(
                "getPartialAXTree", backendNodeId=stops[wanted]["backendDOMNodeId"], fetchRelatives=False
            )
            if _state(now, "focused"):
                return now
        raise AssertionError(f"The keyboard does not reach the {role} “{name}”.")

    def activate(self, role, name):
        self.go_to(role, name)
        self.press("Enter")

    def play_until(self, words):
        self.go_to("button", "Play")
        self.is_playing = True
        self.press("Enter")
        self.hears(words)

    def type(self, name, text):
        self.go_to("textbox", name)
        self._page.keyboard.type(text)
        self.press("Enter")

    def slide(self, name, value, stride):
        """Page Up and Page Down go a tenth of the way, which saves the server many steps."""
        slider = self.go_to("slider", name)
        strides = round((value - float(_value(slider, "value"))) / stride)
        in_a_page = round((_state(slider, "valuemax") - _state(slider, "valuemin")) / 10 / stride, 3)
        pages = int(strides / in_a_page) if in_a_page.is_integer() else 0
        strides -= round(pages * in_a_page)
        self.press(*["PageUp"] * pages, *["PageDown"] * -pages, *["ArrowRight"] * strides, *["ArrowLeft"] * -strides)

    def open(self, address):
        self._page.goto(address)
        self._tree, self.is_playing = {}, False
