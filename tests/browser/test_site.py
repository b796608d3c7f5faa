"""The static site, built once by the command, and served under a path by a plain file server.

Starting an engine costs seconds, so the tests that need no first visit share one browser profile.
"""

import json
import re
import shutil
import subprocess
import time
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from app.data.builtin import BUILTINS
from app.experiments.catalogue import EXPERIMENTS
from app.homework.problems.kinds import KINDS
from app.site.packs import files_in
from app.site.tools import WHEELS
from tests.browser.firefox import firefox
from tests.browser.visitor import button, command, counter, downloaded, on_screen, press
from tests.lessons.nor import LESSON
from tests.servers import wait_until
from tests.site.hosting import ASK, KEPT, Host, build_site, wait_for_snapshot
from tests.site.newer_builds import INSTALL, STEP_THROUGH_A_TAKEOVER, publish_newer_build
from tests.site.visiting import START, ask, first_visit, stop_the_engine, wait_for_engine, wait_for_its_own_page
from tests.site.worked_examples import EXACT, TO_NINE_PLACES, numbers_in

pytestmark = pytest.mark.slow
LINKS = json.loads((Path(__file__).parents[1] / "exports/links.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    lessons, folder = tmp_path_factory.mktemp("lessons"), tmp_path_factory.mktemp("site")
    (lessons / "nor.md").write_text(LESSON, encoding="utf-8")
    built = build_site(folder, "--lessons", lessons)
    assert built.returncode == 0, built.stderr
    return folder


@pytest.fixture(scope="module")
def settled(browser, site, tmp_path_factory):
    """A profile that has visited before, and the folder that its host serves. It came in by the host's 404 page."""
    folder = shutil.copytree(site, tmp_path_factory.mktemp("host") / "site")
    with Host(folder, has_404_page=True) as host, first_visit(browser, host) as page:
        page.goto(f"runs/{LINKS['xor']}?speed=slow", wait_until="commit")
        wait_for_its_own_page(page)
        assert page.url == f"{host.url}/runs/{LINKS['xor']}?speed=slow"
        wait_for_snapshot(page)
        yield page, folder


@pytest.fixture
def page(settled):
    return settled[0]


def test_a_first_visit_keeps_early_clicks_and_then_works_with_no_network(browser, site):
    with Host(site) as host, first_visit(browser, host) as page:
        page.clock.install()
        with host.holding(".pack"):
            page.goto("")
            expect(page.locator("#engine progress")).to_be_visible()
            expect(page.locator(".if-clickable:visible")).to_have_count(1)
            points = int(page.get_attribute("#status", "data-points"))
            page.mouse.click(*on_screen(page, 100, 100))
            press(page, "Step")
            press(page, "Step")
            press(page, "Your data…")
            page.fill("#table-cells", "a,b,kind\n1,2,u\n2,3,v\n4,1,u")
            press(page, "Read these cells")
            expect(page.locator("#table-busy")).to_be_visible()
            page.clock.fast_forward("01:00")  # A server would have been given up by now.
        wait_for_engine(page)
        expect(button(page, "Use this data")).to_be_enabled()
        page.keyboard.press("Escape")
        counter(page, "step", 2)
        counter(page, "points", points + 1)

        page.get_by_role("link", name="Lessons", exact=True).click()
        page.get_by_role("link", name="NOR").first.click()
        page.wait_for_url(re.compile("/lessons/nor"))
        # The engine drew it, so it did not start again.
        expect(page.locator("html:not([data-drawn-ahead]) #slider-bias")).to_be_visible()
        page.fill("#slider-bias", "0.5")
        expect(page.locator(".verdict")).to_have_attribute("data-state", "solved")

        expect(page.locator("#engine[data-kept]")).to_be_attached()
        host.go_away()
        stop_the_engine(page)
        page.reload()
        wait_for_its_own_page(page)
        expect(page.locator(".verdict")).to_have_attribute("data-state", "solved")
        page.get_by_role("link", name="Playground", exact=True).click()
        press(page, "Step")
        counter(page, "step", 3)


def test_it_does_not_promise_to_keep_clicks_before_a_script_can_hear_them(browser, site):
    with Host(site) as host, first_visit(browser, host) as page, host.holding("lessons/page.js"):
        page.goto("lessons/nor/1", wait_until="commit")
        expect(page.locator("#engine progress")).to_be_visible()
        expect(page.locator(".if-clickable:visible")).to_have_count(0)


def test_the_same_journey_in_firefox(site, tmp_path):
    def step():
        return tab.read("#status", "dataset.step")

    def open_its_own_page(address):
        """If Firefox has stopped the engine, another page stands in first."""
        tab.open(address)
        wait_until(lambda: tab.read("html:not([data-drawn-ahead]) #engine", "dataset.stage") == "ready", START / 500)

    def has_snapshot():
        time.sleep(0.3)
        return "snapshot" in tab.evaluate(f"(({KEPT})().then((kept) => window.kept = kept), String(window.kept))")

    with Host(site) as host, firefox(tmp_path) as tab:
        tab.open(f"{host.url}/")
        points = int(tab.read("#status", "dataset.points"))
        tab.click("#plane", (0.1, 0.1))
        tab.click("#step")
        wait_until(lambda: step() == "1" and "kept" in tab.read("#engine", "dataset"), START / 500)
        assert tab.read("#status", "dataset.points") == str(points + 1)
        run = tab.evaluate("location.href")
        # Firefox logs an error if a page is left while its background worker is loading.
        wait_until(has_snapshot, START / 500)
        host.go_away()
        open_its_own_page(f"{host.url}/lessons/nor/1")
        assert tab.read("#slider-bias", "valueAsNumber") == -1
        open_its_own_page(run)
        assert (step(), tab.read("#status", "dataset.points")) == ("1", str(points + 1))
        tab.press(" ")
        wait_until(lambda: int(step()) > 2)
    assert tab.errors == []


def test_a_shared_run_opens_in_an_embed_on_a_first_visit_to_a_host_with_no_404_page(page, browser, site):
    page.goto("runs/preset.circle")
    command(page, do="step", count=3)
    step = page.get_attribute("#status", "data-step")
    press(page, "Share")
    page.get_by_text("For slides and course pages").click()
    expect(page.locator("#share-frame")).to_have_value(re.compile("iframe"))
    expect(page.locator("#share-address, #class-share")).to_have_count(0)
    with Host(site) as host, first_visit(browser, host) as other:
        frame = re.sub(r"127.0.0.1:\d+", urlsplit(host.url).netloc, page.input_value("#share-frame"))
        other.goto("licences.txt")
        other.set_content(frame)
        embed = other.frame_locator("iframe")
        expect(embed.locator(".embedded #status")).to_have_attribute("data-step", step, timeout=START)


def test_an_embed_keeps_its_run_in_the_frame_since_a_new_tab_may_have_other_storage(page):
    page.goto("licences.txt")
    page.set_content('<iframe src="lessons/nor/1?embed=1" width="1200" height="680"></iframe>')
    embed = page.frame_locator("iframe")
    page.wait_for_load_state()
    embed.get_by_role("link", name="Open in the playground").click()
    expect(embed.locator(".playground.embedded #status")).to_have_attribute("data-points", "4")


def test_a_steps_address_opens_the_step_even_with_another_browsers_run_in_it(page):
    page.goto(f"lessons/nor/2?steps=nor.2&run={'a' * 20}", wait_until="commit")
    expect(page.locator("#in-selection")).to_have_text("Step 1 of 1")


def test_the_host_has_a_page_for_each_kind_of_practice(site):
    assert {page.parent.name for page in site.glob("practice/*/index.html")} == KINDS.keys()


def test_git_publishes_it_whole_under_a_repositorys_usual_rules(site, tmp_path):
    shutil.copytree(site, (clone := tmp_path / "clone") / "docs")
    (clone / ".gitignore").write_text("build/\nlib/\n")
    (clone / ".gitattributes").write_text("* text eol=lf\n")
    for arguments in (["init"], ["add", "--all", "docs"], ["checkout-index", "--all", f"--prefix={tmp_path}/"]):
        subprocess.run(["git", "-c", "core.compression=0", *arguments], cwd=clone, check=True, capture_output=True)
    published = files_in(tmp_path / "docs")
    assert [name for name, content in files_in(site).items() if published.get(name) != content] == []


def test_a_lesson_is_not_shown_from_the_browsers_copy_of_an_older_page(settled):
    page, folder = settled
    file = folder / "lessons/nor/1/index.html"
    present = file.read_bytes()
    for content in (present.replace(b"<main", b"<main data-older"), present):
        file.write_bytes(content)
        stop_the_engine(page)
        page.goto("lessons/nor/1", wait_until="commit")
        expect(page.get_by_text("It fires when")).to_be_visible(timeout=START)
    expect(page.locator("[data-older]")).to_have_count(0)
    wait_for_engine(page)


def test_pages_are_drawn_ahead_for_a_browser_with_no_script(browser, site):
    with Host(site) as host, browser.new_context(java_script_enabled=False) as profile:
        page = profile.new_page()
        page.goto(f"{host.url}/lessons/nor/1")
        expect(page.get_by_text("It fires when")).to_be_visible()
        expect(page.locator("#plane .boundary")).to_be_attached()
        page.get_by_role("link", name="Teach", exact=True).click()
        expect(page.locator("#needs-a-server")).to_be_visible()


@pytest.mark.parametrize("obstacle", ["disk", "plain-http", "old", "network"])
def test_where_it_cannot_run_it_says_what_to_do(browser, site, obstacle):
    def from_the_folder(route):
        route.fulfill(path=site / (urlsplit(route.request.url).path.lstrip("/") or "index.html"))

    with Host(site) as host, browser.new_context() as profile:
        page = profile.new_page()
        page.route("http://course.test/**", from_the_folder)
        if obstacle == "old":
            page.add_init_script("delete WebAssembly.Tag")
        host.missing = ".pack"
        page.goto(
            {"disk": (site / "index.html").as_uri(), "plain-http": "http://course.test/"}.get(obstacle, host.url + "/")
        )
        expect(page.locator("#engine p:visible")).to_have_attribute("data-when", obstacle)


@pytest.mark.parametrize("name", [*EXACT, *TO_NINE_PLACES])
def test_the_worked_examples_give_the_servers_numbers(page, client, name):
    request = (EXACT | TO_NINE_PLACES)[name]
    here = numbers_in(ask(page, "POST", "/api/v1/train", request))
    on_a_server = numbers_in(client.post("/api/v1/train", json=request).raise_for_status().json())
    assert here == (on_a_server if name in EXACT else pytest.approx(on_a_server, rel=1e-9, abs=1e-9))


def test_every_feature_finds_the_libraries_that_it_needs(page):
    """The site leaves out much of them, and numpy's whole numbers have only 32 bits there."""
    for name in BUILTINS.keys() - {"empty"}:
        assert ask(page, "GET", f"/api/v1/runs/{LINKS[name]}")["layers"]
    for kind in KINDS:
        ask(page, "GET", f"/practice/{kind}/5/working")
    for slug in EXPERIMENTS:
        assert "<" in ask(page, "POST", f"/experiments/{slug}/slice")
    made = ask(page, "POST", "/api/v1/runs", {"data": {"name": "xor"}})
    ask(page, "POST", f"/api/v1/runs/{(run := made['id'])}/step", {"count": 9}, made["key"])
    for name in ("export", "notebook.ipynb", "model.py", "points.csv", "steps.tex", "replay.html"):
        assert ask(page, "GET", f"/api/v1/runs/{run}/{name}")
    assert ask(page, "GET", f"/api/v1/runs/{run}/diagnosis")["causes"][0]["cause"] == "not_separable"


def test_long_work_does_not_hold_up_step_and_neither_loses_its_changes(page):
    made = ask(page, "POST", "/api/v1/runs", {"data": {"name": "spiral"}, "model": {"hidden": [8, 8]}})
    long_run = f"/api/v1/runs/{made['id']}"
    page.goto("runs/preset.blobs")
    long_work = ["POST", f"{long_run}/step", {"unit": "epoch", "count": 1_000_000, "seconds": 3}, made["key"]]
    with page.expect_worker():  # So that what follows does not wait for it to start.
        ask(page, "POST", f"{long_run}/step", {"unit": "epoch", "count": 1_000_000, "seconds": 1}, made["key"])
    with page.expect_response(lambda response: response.status == 421):
        page.evaluate(f"(asked) => {{ window.work = ({ASK})(asked).then((reply) => window.reply = reply) }}", long_work)
    press(page, "Step")
    counter(page, "step", 1)
    assert page.evaluate("window.reply") is None
    status, worked = page.evaluate("window.work")
    assert status == 200
    stop_the_engine(page)
    assert ask(page, "GET", long_run)["step"] == worked["step"] > 0
    page.reload()
    counter(page, "step", 1)


def test_two_tabs_work_at_once_and_a_newer_build_keeps_their_work(settled):
    page, folder = settled
    tabs = [page, page.context.new_page()]
    for tab in tabs:
        tab.goto("runs/preset.moons")
    for tab in [*tabs, *tabs, page]:
        press(tab, "Step")
    for tab, steps in zip(tabs, (3, 2), strict=True):
        counter(tab, "step", steps)
    other_run = tabs[1].url
    tabs[1].close()

    publish_newer_build(folder)
    # A link to a lesson that this build lacks fetches the newer one, and is tried again there.
    with page.context.new_page() as latecomer:
        loads = []
        latecomer.on("domcontentloaded", loads.append)
        latecomer.goto("lessons/added-since/1", wait_until="commit")
        expect(latecomer.locator("#newer-build")).to_be_visible()
        expect(latecomer.get_by_text("Not found", exact=True)).to_be_hidden()
        wait_until(lambda: latecomer.wait_for_timeout(100) or len(loads) > 1, START / 1000)
        expect(latecomer.get_by_text("Not found", exact=True)).to_be_visible()
    press(page, "Step")
    expect(page.locator("#status")).to_have_attribute("data-step", "4", timeout=START)
    page.goto(other_run)
    counter(page, "step", 2)


def test_a_newer_build_takes_over_from_a_busy_engine_with_no_restart_and_no_step_lost(settled):
    page, folder = settled
    page.goto("help")
    wait_for_engine(page)
    made = ask(page, "POST", "/api/v1/runs", {"data": {"name": "xor"}, "model": {"hidden": [2]}})
    run = f"/api/v1/runs/{made['id']}"
    page.evaluate("""() => new MutationObserver(() => window.hasWaited ||= engine.dataset.stage !== "ready")
        .observe(engine, { attributes: true })""")
    script = folder / "service-worker.js"
    older = script.read_text()
    new_name = publish_newer_build(folder)
    steps = page.evaluate(STEP_THROUGH_A_TAKEOVER, [run, made["key"]])
    assert steps == list(range(1, len(steps) + 1))
    assert ask(page, "GET", run)["step"] == len(steps) > 0
    assert not page.evaluate("window.hasWaited")
    stop_the_engine(page)
    assert ask(page, "GET", run)["step"] == len(steps)
    page.goto("work")
    expect(page.locator("#runs .card").first.get_by_label("Name")).to_have_value(new_name)

    # The site is built again with the earlier Halfplane, which cannot read the upgraded work.
    newer = script.read_text()
    script.write_text(older)
    outcome = page.evaluate(INSTALL)
    script.write_text(newer)
    assert outcome == "redundant"
    assert ask(page, "GET", run)["step"] == len(steps)


def test_all_my_work_is_saved_deleted_and_opened_again(page):
    page.goto("runs/preset.iris")
    command(page, do="step", count=2)
    run, step = page.url, page.get_attribute("#status", "data-step")
    cell = page.locator(".cell input").first
    page.goto("practice/perceptron/5")
    cell.fill("7")
    page.goto("work")
    expect(page.locator("#runs .card").first).to_be_visible()
    count = page.locator("#runs .card").count()
    file = downloaded(page, button(page, "Save all my work"))

    press(page, "Forget me on this computer")
    press(page, "Delete all my work")
    expect(page.locator("#news-forgotten")).to_be_visible()
    assert page.goto(run).status == 404

    page.goto("practice/perceptron/6")
    cell.fill("8")
    page.goto("work")
    page.set_input_files("#work-file", file)
    expect(page.locator("#runs-added")).to_have_text(str(count))
    page.goto(run)
    counter(page, "step", step)
    for seed, typed in [(5, "7"), (6, "8")]:
        page.goto(f"practice/perceptron/{seed}")
        expect(cell).to_have_value(typed)


def test_it_carries_a_notice_for_every_wheel_and_its_parts(site):
    notices = (site / "licences.txt").read_text(encoding="utf-8").lower().replace("_", "-")
    titles = set(re.findall(r"={80}\n(\S+)", notices))
    wheels = set(re.findall(r"^(\S+)==", WHEELS.read_text().lower().replace("_", "-"), re.MULTILINE))
    assert titles >= wheels | {"pyodide", "inter", "mediabunny", "htmx", "fflate", "xz-decompress"}
    # What the wheels hold from others: a data file, a header library, and Rust's crates.
    assert all(part in notices for part in ("latex project public license", "pybind11", "pyo3", "quick-xml"))
