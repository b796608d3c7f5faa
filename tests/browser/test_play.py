"""Play: every frame is shown, Pause keeps the one on screen, and patched panels are what the server drew."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.student import IDLE
from tests.browser.visitor import command, counter, on_screen, points, press, state
from tests.servers import wait_until

NOTE_EPOCHS = """() => {
  window.epochs = [];
  const shown = () => Number(document.querySelector("#counters b").textContent);
  document.addEventListener("halfplane:frame", () => shown() !== (epochs.at(-1) ?? 0) && epochs.push(shown()));
}"""
# Presses a button in the very frame that shows an epoch, when later ones have already been asked for.
PRESS_AT = """([epoch, id]) => new Promise((pressed) => {
  document.addEventListener("halfplane:frame", function look() {
    if (Number(document.querySelector("#counters b").textContent) < epoch) return;
    document.removeEventListener("halfplane:frame", look);
    pressed(document.getElementById(id).click());
  });
  document.getElementById("play").click();
})"""
# The panels that differ from those that the server draws now for the run's owner, who alone sees all of its past.
STALE_PANELS = """async () => {
  const names = [...document.querySelectorAll("[data-panel]")].map((panel) => panel.dataset.panel);
  const headers = { Authorization: `Bearer ${localStorage["halfplane.key"]}` };
  const frame = await fetch(`${location.pathname}/frame?panels=${names}`, { headers });
  const fresh = new DOMParser().parseFromString(await frame.text(), "text/html");
  const bare = (panel) => {
    const copy = panel.cloneNode(true);
    copy.querySelector("#diagnosis")?.replaceChildren();
    return copy;
  };
  const isStale = (panel) => !bare(panel).isEqualNode(bare(fresh.getElementById(panel.id)));
  const live = "#counters, #status, #curves, #detail, #scrubber, #diagram-live, #plane [data-panel]";
  return [...document.querySelectorAll(live)].filter(isStale).map((panel) => panel.id);
}"""


def settle(page):
    """Until Play has stopped and every panel has caught up with the run."""
    page.evaluate(IDLE)
    wait_until(lambda: not page.evaluate(STALE_PANELS), seconds=20)


@pytest.mark.parametrize("delay", [0, 150])
def test_every_frame_is_shown_in_order_and_pause_keeps_the_one_on_screen(new_page, delay):
    page = new_page(fresh=True)
    page.goto("/runs/preset.circle?speed=epoch")
    line = {"offline": False, "latency": delay, "downloadThroughput": -1, "uploadThroughput": -1}
    page.context.new_cdp_session(page).send("Network.emulateNetworkConditions", line)
    sent = []
    page.on("request", lambda request: request.method == "POST" and sent.append(request.post_data_json))
    page.evaluate(NOTE_EPOCHS)
    page.evaluate(PRESS_AT, [15, "play"])
    counter(page, "epoch", 15)
    settle(page)
    assert page.evaluate("epochs") == list(range(1, 16))
    assert state(page)["epoch"] == 15
    assert sent[0]["burst"] == 1
    assert min(one["burst"] for one in sent[1:] if one["command"]["do"] == "step") >= 3
    expect(page.locator("#curves .future")).to_have_count(0)


def test_back_during_play_goes_back_from_what_was_on_screen(page):
    page.goto("/runs/preset.circle?speed=epoch")
    page.select_option("#unit", "epoch")
    page.evaluate(PRESS_AT, [10, "back"])
    settle(page)
    assert state(page)["epoch"] == 9


def test_training_goes_on_while_a_point_is_dragged(page):
    page.goto("/runs/preset.circle?speed=epoch")
    start = points(page)[0]
    page.evaluate(PRESS_AT, [3, "plane"])
    page.mouse.move(*on_screen(page, *start))
    page.mouse.down()
    # Each reply brings on the next move, so that one is always waiting.
    epochs = page.evaluate(
        """async ([x, y]) => {
          const shown = () => Number(document.querySelector("#counters b").textContent);
          const move = (by) => document.getElementById("plane").dispatchEvent(
            new PointerEvent("pointermove", { pointerId: 1, clientX: x + by, clientY: y }));
          const epochs = [];
          move(0);
          while (epochs.length < 12) {
            move(2 * epochs.length + 1);
            await new Promise((done) => document.addEventListener("halfplane:delivered", done, { once: true }));
            epochs.push(shown());
          }
          return epochs;
        }""",
        on_screen(page, 100, 60),
    )
    page.mouse.up()
    press(page, "Pause")
    settle(page)
    assert epochs[-1] - epochs[1] >= 10
    assert points(page)[0][0] > 100
    assert abs(points(page)[0][1] - 60) < 8


def test_patched_panels_are_what_the_server_drew_whatever_they_showed_before(page):
    page.goto("/")
    for name in ("xor", "wave", "clusters"):
        command(page, do="preset", name=name)
        for fields in ({"do": "step", "unit": "epoch", "count": 3}, {"do": "resize", "by": 1}, {"do": "walk"}):
            command(page, **fields)
            assert page.evaluate(STALE_PANELS) == [], (name, fields)
    expect(page).to_have_url(re.compile(r"/runs/\w{20}$"))
