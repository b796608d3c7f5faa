import io
import struct
import zipfile

import numpy as np
import pytest
from PIL import Image, ImageSequence
from playwright.sync_api import expect

from tests.browser.visitor import button, command, downloaded

BLUE = (0x2B, 0x7D, 0xE9)


def open_dialog(page):
    """Open the dialog on an animation of the AND gate's first three updates."""
    run = page.request.post("/api/v1/runs", data={"data": {"name": "and"}}).json()
    headers = {"Authorization": f"Bearer {run['key']}"}
    page.request.post(f"/api/v1/runs/{run['id']}/step", data={"unit": "epoch", "count": 20}, headers=headers)
    page.goto(run["url"])
    page.click("#export")
    page.click("#animation summary")
    page.get_by_label("Last", exact=True).fill("3")
    return page


@pytest.fixture
def dialog(page):
    return open_dialog(page)


def pixels(image):
    return np.asarray(image.convert("RGB"), dtype=int)


def test_a_gif_and_numbered_frames_show_the_same_pictures(dialog):
    dialog.get_by_role("checkbox", name="Curves").uncheck()
    with Image.open(downloaded(dialog, button(dialog, "GIF"))) as gif:
        moving = [(pixels(frame), frame.info["duration"]) for frame in ImageSequence.Iterator(gif)]
    expect(dialog.locator("#animation-outcome")).to_contain_text("4 frames")
    assert [duration for _, duration in moving] == [500, 500, 500, 2000]

    with zipfile.ZipFile(downloaded(dialog, button(dialog, "Frames for Beamer"))) as archive:
        assert archive.namelist() == ["slides.tex", *(f"frame-00{number}.png" for number in (1, 2, 3, 4))]
        assert archive.read("slides.tex").count(b"\\includegraphics<") == 4
        stills = [Image.open(io.BytesIO(archive.read(name))) for name in archive.namelist()[1:]]
    assert stills[0].size == (1080, 1080)
    assert (pixels(stills[-1]) == BLUE).all(axis=2).sum() > 100
    stills = [pixels(still.resize((720, 720))) for still in stills]
    distances = np.array([[np.abs(frame - still).mean() for still in stills] for frame, _ in moving])
    assert distances.argmin(axis=1).tolist() == [0, 1, 2, 3]
    assert distances.diagonal().max() < 2


def test_a_gif_keeps_no_ghost_of_a_boundary_that_has_moved_on(page):
    page.goto("/runs/preset.welcome")
    command(page, do="step", unit="epoch", count=1)
    page.click("#export")
    page.click("#animation summary")
    page.get_by_role("checkbox", name="Curves").uncheck()
    with Image.open(downloaded(page, button(page, "GIF"))) as gif:
        *_, last = (pixels(frame) for frame in ImageSequence.Iterator(gif))
    _, areas = np.unique(last.reshape(-1, 3) @ [65536, 256, 1], return_counts=True)
    # The ground and the two sides of the boundary are flat. A ghost would be a fourth large area.
    assert (areas > areas.sum() / 100).sum() == 3


def test_a_picture_networks_slide_has_its_output_bars(page):
    page.goto("/runs/preset.digits")
    command(page, do="step", unit="epoch", count=1)
    page.click("#export")
    page.click("#animation summary")
    page.get_by_role("checkbox", name="Diagram").check()
    # Later frames never come, so that the slide stays to be looked at.
    page.route(lambda url: "/exports/frames/" in url and "at=0&" not in url, lambda route: None)
    button(page, "GIF").click()
    on_the_page = page.locator(".workbench .answer-track").first.evaluate("(bar) => getComputedStyle(bar).stroke")
    expect(page.locator(".off-the-screen .answer-track").first).to_have_css("stroke", on_the_page)


def test_a_video_is_h264_in_an_mp4_with_every_frame(dialog):
    for name in ("Diagram", "Arithmetic"):
        dialog.get_by_role("checkbox", name=name).check()
    video = downloaded(dialog, button(dialog, "MP4 video")).read_bytes()
    assert video[4:8] == b"ftyp"
    assert video.index(b"moov") < video.index(b"mdat")
    assert struct.unpack_from(">HH", video, video.index(b"avc1", video.index(b"stsd")) + 28) == (1920, 1080)
    assert struct.unpack_from(">I", video, video.index(b"stsz") + 12) == (4,)


def test_an_animation_can_be_cancelled_or_fail_and_be_tried_again(new_page):
    dialog = open_dialog(new_page(fresh=True))
    saved, outcome = [], dialog.locator("#animation-outcome")
    dialog.on("download", lambda download: saved.append(download))
    dialog.get_by_label("First", exact=True).fill("3")
    button(dialog, "GIF").click()
    expect(outcome).to_have_text("The range must end after it begins.")
    dialog.get_by_label("First", exact=True).fill("2")

    held = []
    dialog.route("**/exports/frames/*", lambda route: held.append(route))
    with dialog.expect_request("**/exports/frames/*"):
        button(dialog, "GIF").click()
    expect(dialog.get_by_role("progressbar")).to_be_visible()
    button(dialog, "Cancel").click()
    expect(button(dialog, "GIF")).to_be_focused()
    expect(dialog.locator(".off-the-screen")).to_have_count(0)

    dialog.route("**/exports/frames/*", lambda route: route.abort())
    button(dialog, "GIF").click()
    expect(outcome).to_contain_text("could not be reached")
    dialog.unroute_all()
    downloaded(dialog, button(dialog, "GIF"))
    assert len(saved) == 1


def test_the_steps_and_the_arithmetic_are_saved_as_text(dialog):
    assert "| step | epoch |" in downloaded(dialog, dialog.get_by_label("Steps as Markdown")).read_text("utf-8")
    assert r"w\cdot x + b" in downloaded(dialog, dialog.get_by_label("Arithmetic as LaTeX")).read_text("utf-8")
