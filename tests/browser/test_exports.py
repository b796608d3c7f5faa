"""The Share and Export dialogs."""

import json
import re
from xml.etree import ElementTree

from PIL import Image
from playwright.sync_api import expect

from tests.browser.test_importing import TREES, drop, outcome, shows
from tests.browser.visitor import button, downloaded


def test_from_a_dropped_file_to_a_trained_model_to_an_exported_one(page):
    page.goto("/?speed=max")
    drop(page, "trees.csv", TREES)
    expect(outcome(page)).to_contain_text("24 rows, 2 features, 3 classes")
    expect(page.locator("#table-notes")).to_contain_text("Ignored “Id”")
    expect(page.get_by_label("Scale the features")).to_be_checked()
    page.get_by_role("checkbox", name="cedar").uncheck()
    expect(outcome(page)).to_contain_text("16 rows, 2 features, 2 classes")
    button(page, "Use this data").click()
    shows(page, points=16)
    button(page, "Play").click()
    shows(page, status="converged")

    button(page, "Export").click()
    expect(page.locator("#try-answer")).to_contain_text("Class ash")
    page.locator("#try-form").get_by_label("height").fill("25/2")
    page.locator("#try-form").get_by_label("girth").fill("1100")
    expect(page.locator("#try-answer")).to_contain_text("Class birch")
    page.locator("#try-form").get_by_label("girth").fill("wide")
    expect(page.locator("#try-answer")).to_contain_text("“wide” is not a number")
    model = {}
    exec(downloaded(page, page.get_by_role("link", name="The model")).read_text("utf-8"), model)
    assert model["COLUMNS"] == ["height", "girth"]
    assert model["predict"]([[2.5, 100], [12.5, 1100]]) == ["ash", "birch"]


def test_an_exported_run_opens_in_another_browser_and_goes_back(page, new_page):
    page.goto("/runs/preset.circle")
    for _ in range(3):
        button(page, "Step").click()
    button(page, "Export").click()
    document = downloaded(page, page.get_by_role("link", name="The run")).read_bytes()
    assert json.loads(document)["position"]["step"] == 3
    other = new_page()
    other.goto("/")
    drop(other, "halfplane-run.json", document)
    other.wait_for_url("**/runs/*")
    address = other.url
    button(other, "Back").click()
    shows(other, step=2)
    assert other.url == address != page.url


def test_a_self_contained_link_keeps_its_moment_and_its_options(page, new_page):
    page.goto("/runs/preset.xor")
    button(page, "Step").click()
    button(page, "Share").click()
    expect(page.locator("#share-address")).to_have_value(re.compile(r"/runs/[a-z2-7]{20}$"))
    page.get_by_text("For slides and course pages").click()
    for name in ("Curves", "Data", "The site's header"):
        page.locator("#share-options").get_by_label(name, exact=True).check()
    link = page.locator("#share-link").input_value()
    assert link.endswith("?hide=data,curves&embed=1")
    assert link.replace("&", "&amp;") in page.locator("#share-frame").input_value()
    page.evaluate("delete Navigator.prototype.clipboard")
    page.locator("[data-copy=share-link]").click()
    expect(button(page, "Copied")).to_be_visible()
    page.keyboard.press("Escape")
    button(page, "Step").click()
    shows(page, step=2)

    visitor = new_page()
    visitor.goto(link)
    shows(visitor, step=1)
    expect(visitor.locator("[data-part=curves]")).to_be_hidden()
    button(visitor, "Back").click()
    shows(visitor, step=0)
    assert "link." not in visitor.url


def test_a_run_too_large_for_a_link_is_offered_as_a_file_and_embedded_frozen(page):
    large = {"data": {"name": "circle"}, "model": {"hidden": [24, 24, 24]}}
    page.goto(f"/runs/{page.request.post('/api/v1/runs', data=large).json()['id']}")
    button(page, "Step").click()
    button(page, "Share").click()
    path = downloaded(page, page.get_by_role("link", name="Download the run"))
    assert len(json.loads(path.read_bytes())["setup"]["data"]["x"]) == 200
    page.get_by_text("For slides and course pages").click()
    button(page, "Make a frozen copy").click()
    embedded = re.search('src="(.*?)"', page.locator("#share-frame").input_value())[1]
    page.keyboard.press("Escape")
    button(page, "Step").click()
    shows(page, step=2)
    for _ in range(2):
        page.goto(embedded)
        shows(page, step=1)
        button(page, "Back").click()
        shows(page, step=0)


def test_pictures_stand_alone_and_names_stay_text(page):
    column, label = "<script>x</script>", "<b>&amp;"
    page.goto("/")
    drop(page, "<i>.csv", f"{column},b,class\n1.5,2,{label}\n3,1,{label}\n-1,-2.5,z\n-2,0,z\n")
    expect(page.locator("#table-sheet")).to_contain_text(column)
    button(page, "Use this data").click()
    shows(page, points=4)
    button(page, "Step").click()
    button(page, "Export").click()
    for name, words in [("plane", {column, label}), ("diagram", {"Σ"}), ("curves", {"Loss"})]:
        svg = ElementTree.parse(downloaded(page, page.locator(f"[data-file='halfplane-{name}.svg']")))
        assert words <= {element.text for element in svg.iter()}
        assert not any(
            "class" in element.attrib or element.tag.endswith(("script", "Object")) for element in svg.iter()
        )
    with Image.open(downloaded(page, page.locator("[data-file='halfplane-plane.png']"))) as picture:
        assert max(picture.size) == 2000
        colours = {colour for _, colour in picture.convert("RGB").getcolors(1 << 24)}
    assert {(0xEE, 0x7F, 0x22), (0x2B, 0x7D, 0xE9)} <= colours


def test_a_dialog_that_failed_says_so_and_a_download_tries_again_by_itself(page):
    page.goto("/runs/preset.xor")
    button(page, "Step").click()
    problem = page.locator("#export-dialog .problem:visible")
    for address in ("**/exports/export/*", "**/steps.csv"):
        page.route(address, lambda route: route.fulfill(status=502, body="<h1>Bad gateway</h1>"), times=1)
    button(page, "Export").click()
    expect(problem).to_contain_text("could not be reached")
    page.keyboard.press("Escape")
    button(page, "Export").click()
    steps = page.get_by_role("link", name="Steps as CSV")
    content = downloaded(page, steps).read_text("utf-8")
    assert [line.partition(",")[0] for line in content.splitlines()] == ["\ufeffstep", "0", "1"]
    expect(problem).to_have_count(0)
