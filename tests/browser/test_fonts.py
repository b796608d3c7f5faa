"""Every machine draws the same letters, because they come with the page. Chromium says which font drew each."""

from tests.browser.student import MODULE
from tests.browser.visitor import downloaded, press


def drawn_by_the_system(page, selector):
    """The text of each such element that needed a font of the machine's own."""
    page.evaluate("() => { document.documentElement.getBoundingClientRect(); return document.fonts.ready }")
    session = page.context.new_cdp_session(page)
    session.send("DOM.enable")
    session.send("CSS.enable")
    document = session.send("DOM.getDocument", {"depth": 0})["root"]["nodeId"]
    nodes = session.send("DOM.querySelectorAll", {"nodeId": document, "selector": selector})["nodeIds"]
    fonts = [session.send("CSS.getPlatformFontsForNode", {"nodeId": node})["fonts"] for node in nodes]
    session.detach()
    assert any(fonts)
    texts = page.locator(selector).all_text_contents()
    return [text for text, used in zip(texts, fonts, strict=True) if not all(one["isCustomFont"] for one in used)]


def show(page, pieces):
    page.goto("/lessons/backpropagation/2")
    page.evaluate("(markup) => document.body.insertAdjacentHTML('beforeend', markup)", "".join(pieces))


def test_a_lesson_with_formulas_and_a_name_with_accents_need_no_font_of_the_machines(page):
    show(page, ['<p class="sample">Zoë Łukasz Дарья</p>'])
    assert drawn_by_the_system(page, ".sample, h1, .prose p, .prose mi, .prose mo, button") == []


def test_digits_are_all_as_wide_so_that_a_counter_holds_still(page):
    show(page, (f'<span class="sample">{str(digit) * 20}</span>' for digit in range(10)))
    assert len({round(sample.bounding_box()["width"]) for sample in page.locator(".sample").all()}) == 1


def test_a_first_visit_fetches_one_small_font(new_page):
    page = new_page(fresh=True)
    page.goto("/")
    page.evaluate("() => document.fonts.ready")
    fetched = page.evaluate("performance.getEntriesByType('resource').filter(({name}) => name.endsWith('.woff2'))")
    assert [one["encodedBodySize"] < 14_500 for one in fetched] == [True]


def test_a_replay_carries_the_font(page, tmp_path):
    (tmp_path / "replay.html").write_bytes(page.request.get("/api/v1/runs/preset.and/replay.html").body())
    page.goto((tmp_path / "replay.html").as_uri())
    assert drawn_by_the_system(page, "h1, #play span") == []


def test_a_saved_svg_carries_the_font(page, tmp_path):
    page.goto("/runs/preset.and")
    press(page, "Export")
    saved = downloaded(page, page.locator("[data-file='halfplane-diagram.svg']"))
    page.goto(saved.replace(tmp_path / "diagram.svg").as_uri())
    assert drawn_by_the_system(page, "text") == []


def test_a_painted_picture_has_text_as_wide_as_the_page_has(page):
    page.goto("/")
    painted, on_the_page = page.evaluate(f"""async () => {{
        const [{{ made }}, {{ embedFonts }}, {{ imageOf }}] = await Promise.all(
            ["exports/svg", "exports/fonts", "exports/picture"].map({MODULE}));
        const svg = made("svg", {{ width: 900, height: 1 }});
        const text = made("text", {{ y: 10, "font-family": "Inter", "font-size": 40 }});
        text.textContent = "Half a plane, half a plane: H";
        svg.append(text);
        await document.fonts.ready;
        await embedFonts(svg);
        const pen = Object.assign(document.createElement("canvas"), {{ width: 900 }}).getContext("2d");
        pen.drawImage(await imageOf(svg), 0, 0);
        pen.font = "40px Inter";
        const lastInk = pen.getImageData(0, 0, 900, 1).data.findLastIndex(Boolean) / 4;
        return [lastInk, pen.measureText(text.textContent).actualBoundingBoxRight];
    }}""")
    assert abs(painted - on_the_page) < 2
