"""Each experiment's page, as a visitor uses it."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import violations

SLUGS = ["overfitting", "cross-validation", "starts", "resampling", "side-by-side", "surface", "optimisers"]
QUICK = "epochs={epochs}&count=10&budget=300&stop=30&with=sgd+lbfgs+genetic"


def settled(page, state="done"):
    expect(page.locator("#stage")).to_have_attribute("data-state", state, timeout=90_000)


def visit(page, path):
    page.goto(f"/experiments/{path}")
    settled(page)


def opened_run(page):
    """The run that the playground now shows, as the API gives it."""
    page.wait_for_url(re.compile(r"/runs/[a-z2-7]{20}"), timeout=60_000)
    run = page.request.get(f"/api/v1/runs/{page.url.split('?')[0].rpartition('/')[2]}").json()
    expect(page.locator("#status")).to_have_attribute("data-epoch", str(run["epoch"]))
    return run


def number(card, name):
    text = card.locator(f"dt:text-is('{name}') + dd").inner_text()
    return float(text.replace("−", "-").replace(",", "").rstrip("%"))


def test_the_gallery_leads_from_the_plane_to_an_experiment_on_its_data(page):
    page.goto("/runs/preset.margin")
    page.get_by_role("link", name="Experiments").click()
    expect(page.get_by_role("link", name=re.compile("^Show me"))).to_have_count(7)
    assert violations(page) == []
    page.get_by_role("link", name="On my data: Many starts").click()
    settled(page)
    expect(page.locator("#options")).to_contain_text("60 points")
    expect(page.locator("#separators .found")).to_have_count(40)
    expect(page.locator("#verdict")).to_contain_text("40 of 40 found a separating line")
    expect(page.locator("#verdict")).to_contain_text("the widest possible is 0.3")


def test_overfitting_goes_back_to_the_lowest_validation_loss(page):
    visit(page, "overfitting?epochs=1000")
    expect(page.locator("#verdict")).to_contain_text("Overfitting.")
    lowest, mark = number(page.locator("#at-best"), "Validation loss"), page.locator("#losses .dot.best")
    on_a_log_axis = mark.get_attribute("cx")
    page.get_by_label("Time axis").select_option("linear")
    expect(mark).not_to_have_attribute("cx", on_a_log_axis)
    expect(page.locator("#reached")).to_have_text("1,000")
    page.get_by_role("button", name="Go back to it").click()
    losses = opened_run(page)["history"]["validation_loss"]
    assert losses[-1] == min(losses) == pytest.approx(lowest, abs=5e-4)


def test_early_stopping_ends_the_run_by_itself(page):
    visit(page, "overfitting?example=patience")
    expect(page.locator("#verdict")).to_contain_text("Stopped early")
    page.locator("#at-present").get_by_role("button", name="Open").click()
    assert opened_run(page)["status"] == "stopped_early"


def test_long_work_shows_partial_results_and_can_be_paused(new_page):
    page = new_page(fresh=True)
    page.goto("/experiments/cross-validation?stop=10000")
    expect(page.locator(".candidates tbody tr")).to_have_count(12, timeout=60_000)
    expect(page.locator("#simplest")).to_contain_text("sealed")
    page.get_by_role("button", name="Pause").click()
    settled(page, "paused")
    reached, asked = page.locator("#reached").inner_text(), []
    page.on("request", lambda request: "/healthz" in request.url or asked.append(request.url))
    page.wait_for_timeout(700)
    assert (asked, page.locator("#reached").inner_text()) == ([], reached)
    page.get_by_role("button", name="Play").click()
    expect(page.locator("#reached")).not_to_have_text(reached)


def test_cross_validation_opens_its_choice_with_the_test_error_shown(page):
    visit(page, "cross-validation?units=1+4&l2=0&stop=100")
    expect(page.locator("#simplest")).to_contain_text("4 units")
    expect(page.locator(".candidates .fold")).to_have_count(10)
    test_error = number(page.locator("#simplest"), "Test error")
    page.locator("#simplest").get_by_role("button", name="Open").click()
    run = opened_run(page)
    assert (run["epoch"], run["setup"]["model"]["hidden"]) == (100, [4])
    assert 100 * run["scores"]["validation"]["error"] == pytest.approx(test_error)


def test_an_impossible_choice_says_why_and_the_page_recovers(page):
    visit(page, "cross-validation?units=2&l2=0&stop=10")
    page.get_by_role("group", name="Stop at epoch").get_by_label("10", exact=True).uncheck()
    expect(page.locator("#refusal")).to_contain_text("Tick at least one")
    page.reload()
    expect(page.locator("#refusal")).to_contain_text("Tick at least one")
    page.get_by_role("group", name="Stop at epoch").get_by_label("3", exact=True).check()
    settled(page)
    expect(page.locator("#refusal")).to_be_hidden()
    page.reload()
    expect(page.locator("#last")).to_have_text("3")


def test_a_stuck_start_replays_alone_to_the_same_result(page):
    visit(page, "starts?count=20&epochs=2000")
    expect(page.locator("#seeds button")).to_have_count(20)
    stuck = page.locator("#seeds .stuck").last
    seed, loss = re.fullmatch(r"Seed (\d+): loss (.+)", stuck.get_attribute("title")).groups()
    stuck.click()
    run = opened_run(page)
    assert (run["setup"]["seed"], f"{run['scores']['train']['loss']:.3g}") == (int(seed), loss)
    assert run["scores"]["train"]["error"] > 0


def test_the_unluckiest_of_many_samples_opens_with_its_own_points(page):
    visit(page, "resampling?count=10")
    expect(page.locator("#spread .found")).not_to_have_count(0)
    expect(page.locator("#verdict")).to_contain_text("More data helps")
    page.get_by_role("button", name="Unluckiest").click()
    assert opened_run(page)["status"] == "converged"
    expect(page.locator("#status")).to_have_attribute("data-points", "10")


def test_side_by_side_steps_together_and_back(page):
    visit(page, "side-by-side?example=momentum&epochs=20")
    cards = page.locator(".variant")
    page.get_by_role("button", name="Reset").click()
    settled(page, "paused")
    assert len({number(card, "Loss") for card in cards.all()}) == 1
    for _ in range(5):
        page.get_by_role("button", name="Step").click()
    expect(page.locator("#reached")).to_have_text("5")
    assert [number(card, "Epochs") for card in cards.all()] == [5, 5, 5]
    at_five = cards.all_inner_texts()
    page.get_by_role("slider").fill("6")
    expect(page.locator("#reached")).to_have_text("6")
    page.get_by_role("button", name="Back").click()
    expect(page.locator("#reached")).to_have_text("5")
    assert cards.all_inner_texts() == at_five
    page.get_by_label("D", exact=True).select_option("adam")
    expect(cards).to_have_count(4)


def test_a_click_on_the_surface_starts_from_there(page):
    visit(page, "surface")
    bowl = page.locator(".map-card").last
    ground, box = bowl.locator(".contour").first.get_attribute("d"), bowl.locator(".map-frame").bounding_box()
    spot = box["x"] + 0.75 * box["width"], box["y"] + 0.2 * box["height"]
    page.mouse.click(*spot)
    expect(page).to_have_url(re.compile("x="))
    settled(page)
    start = bowl.locator(".from").bounding_box()
    assert (start["x"] + start["width"] / 2, start["y"] + start["height"] / 2) == pytest.approx(spot, abs=2)
    assert bowl.locator(".contour").first.get_attribute("d") == ground
    typed = [float(page.locator(f"[name={name}]").input_value()) for name in "xy"]
    page.get_by_role("button", name="Open Linear unit").click()
    [layer] = opened_run(page)["setup"]["model"]["layers"]
    assert [*layer["weights"][0], *layer["bias"]] == typed


def test_optimisers_share_a_budget_and_open_with_their_count(page):
    visit(page, "optimisers?budget=300")
    expect(page.locator(".variant")).to_have_count(7)
    expect(page.locator("#verdict b").first).to_have_text("L-BFGS")
    genetic = page.locator(".variant").last
    evaluations = float(genetic.locator("dd").last.inner_text())
    genetic.get_by_role("button").click()
    assert opened_run(page)["evaluations"] == evaluations == 40 + 6 * 38


@pytest.mark.parametrize("slug", SLUGS)
def test_it_fits_a_laptop_and_a_phone_and_passes_axe(page, slug):
    visit(page, f"{slug}?{QUICK.format(epochs=1000 if slug == 'overfitting' else 20)}")
    assert page.evaluate("document.documentElement.scrollHeight") <= 720
    assert violations(page) == []
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert violations(page) == []


def test_the_mark_of_the_lowest_loss_lies_on_a_jagged_curve(page):
    setup = {
        "data": {"name": "moons", "points": 40, "noise": 0.3},
        "training": {"rule": "backprop", "learning_rate": 1},
    }
    visit(page, f"overfitting?epochs=1000&run={page.request.post('/api/v1/runs', data=setup).json()['id']}")
    mark = page.locator("#losses .dot.best")
    spot = [10 * float(mark.get_attribute(name).rstrip("%")) for name in ("cx", "cy")]
    ends = page.locator("#losses .series.validation").first.evaluate(
        "(path) => { const { x, y } = path.getPointAtLength(path.getTotalLength()); return [x, y]; }"
    )
    assert ends == pytest.approx(spot, abs=1)


def test_a_blank_plane_is_no_dead_end(page):
    page.goto("/experiments/surface?run=preset.empty")
    expect(page.locator("#refusal")).to_contain_text("no training points")
    page.get_by_role("link", name="see it on an example").click()
    settled(page)
    expect(page.locator(".map-card")).to_have_count(3)
    visit(page, "surface?run=preset.xor")
    expect(page.locator(".way-out")).to_be_hidden()
