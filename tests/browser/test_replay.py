from playwright.sync_api import expect


def test_a_replay_plays_from_a_disk_and_asks_for_nothing(page, browser, tmp_path):
    page.goto("/runs/preset.and")
    page.click("#export")
    with page.expect_download() as download:
        page.get_by_role("link", name="Replay").click()
    file = tmp_path / download.value.suggested_filename
    download.value.save_as(file)

    with browser.new_context(offline=True) as home:
        replay, noticed = home.new_page(), []
        replay.on("request", lambda request: request.url.startswith("data:") or noticed.append(request.url))
        replay.on("console", lambda note: noticed.append(note.text))
        replay.on("pageerror", lambda error: noticed.append(str(error)))
        replay.goto(file.as_uri())
        counters = replay.locator("#counters")
        expect(replay.get_by_text("Recording", exact=True)).to_be_visible()
        for name in ("Step", "Step", "Back"):
            replay.get_by_role("button", name=name).click()
        expect(counters).to_contain_text("1 example")
        expect(replay.locator("#arithmetic")).to_contain_text("Point 1: x = (0, 0), y = 0")
        expect(replay.get_by_label("Bias of out")).not_to_be_editable()
        replay.fill("#scrub", "20")
        expect(counters).to_contain_text("20 examples")
        replay.keyboard.press("Space")
        expect(replay.locator("#outcome")).to_contain_text("Converged")
        expect(replay.locator("#play")).to_have_text("Play")
        assert noticed == [file.as_uri()]
