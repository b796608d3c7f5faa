from base64 import b64encode

import pytest

from tests.lessons.nor import LESSON
from tests.lessons.test_review import review

PICTURE = b'<svg xmlns="http://www.w3.org/2000/svg"/>'


def shown(folder, address):
    served, warnings = review(folder, LESSON.replace("It fires", f"![A gate]({address}) It fires"))
    return served.stages[0].html(served.lesson.steps[0].prose), [warning.cause for warning in warnings]


def test_a_picture_in_the_folder_is_part_of_the_page(tmp_path):
    (tmp_path / "my pictures").mkdir()
    (tmp_path / "my pictures/tür.SVG").write_bytes(PICTURE)
    html, warnings = shown(tmp_path, "<my pictures/tür.SVG>")
    assert f'<img src="data:image/svg+xml;base64,{b64encode(PICTURE).decode()}" alt="A gate"' in html
    assert warnings == []


@pytest.mark.parametrize(
    ("address", "words"),
    [
        ("gone.png", "No such file"),
        ("../beside.svg", "outside"),
        ("link.svg", "outside"),
        ("https://example.org/a.png", "another site"),
        ("nor.md", "must be a PNG"),
        ("large.png", "500 kB"),
    ],
)
def test_one_that_cannot_be_shown_is_named_and_left_as_it_was_written(tmp_path, address, words):
    folder = tmp_path / "lessons"
    folder.mkdir()
    (tmp_path / "beside.svg").write_bytes(PICTURE)
    (folder / "link.svg").symlink_to(tmp_path / "beside.svg")
    (folder / "large.png").write_bytes(bytes(500_001))
    html, [warning] = shown(folder, address)
    assert words in warning
    assert f'<img src="{address}" alt="A gate"' in html
