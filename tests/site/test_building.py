"""What can be known of a site without building one. tests/browser/test_site.py builds one, and uses it."""

import re
from importlib.metadata import requires
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from app.lessons.own_folder import OwnFolder
from app.site import tools
from app.site.folder import MANIFEST, put_in
from app.site.own_lessons import files_of
from tests.lessons.nor import LESSON
from tests.servers import clean_environment
from tests.site.hosting import build_site

ROOT = Path(__file__).parents[2]


def pins(file):
    return {(canonicalize_name(name), number) for name, number in re.findall(r"^([\w.-]+)==([\w.]+)", file, re.M)}


def put_pages(folder, *names):
    put_in(folder, dict.fromkeys(["index.html", *names], b""), [])


def test_the_browser_gets_the_versions_that_the_server_is_tested_with():
    differing = pins(tools.WHEELS.read_text() + tools.NODE) - pins((ROOT / "constraints.txt").read_text())
    assert {name for name, _ in differing} <= {"numpy"}  # Its first wheel for Pyodide is newer than the server's.


def test_the_browser_gets_every_dependency_but_those_of_a_server():
    needed = {
        canonicalize_name(one.name) for one in map(Requirement, requires("halfplane-playground")) if not one.marker
    }
    assert needed - {name for name, _ in pins(tools.WHEELS.read_text())} <= {
        "pillow",
        "scipy",
        "threadpoolctl",
        "uvicorn",
    }


def test_only_main_asks_where_it_runs():
    sources = {path.relative_to(ROOT / "app").as_posix(): path.read_text() for path in (ROOT / "app").rglob("*.py")}
    asking = {name for name, text in sources.items() if re.search(r"emscripten|app\.site", text)}
    assert {name for name in asking if not name.startswith("site/")} == {"main.py", "cli.py"}


def test_a_new_build_replaces_the_earlier_one_and_nothing_else(tmp_path):
    (tmp_path / "CNAME").write_text("ml.example.edu")
    put_pages(tmp_path, "lessons/gone/index.html")
    (tmp_path / "lessons/19-nor.md").write_text(LESSON)
    put_pages(tmp_path, "lessons/new/index.html")
    left = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*") if path.is_file()}
    assert left == {"CNAME", MANIFEST, "index.html", "lessons/new/index.html", "lessons/19-nor.md"}
    assert not (tmp_path / "lessons/gone").exists()


def test_a_page_that_someone_has_added_to_a_site_is_not_replaced(tmp_path):
    put_pages(tmp_path, "lessons/index.html")
    (tmp_path / "lessons/new").mkdir()
    (tmp_path / "lessons/new/index.html").write_text("Mine")
    with pytest.raises(tools.CannotBuild, match=r"index\.html is not from an earlier build"):
        put_pages(tmp_path, "lessons/new/index.html")
    assert (tmp_path / "lessons/new/index.html").read_text() == "Mine"


def test_someone_elses_files_are_not_replaced(tmp_path):
    (tmp_path / "lessons").mkdir()
    with pytest.raises(tools.CannotBuild, match="lessons is not from an earlier build"):
        put_pages(tmp_path, "lessons/new/index.html")
    assert [path.name for path in tmp_path.iterdir()] == ["lessons"]


def published(folder, text, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    (folder / "01-own.md").write_text(LESSON.replace("The bias is", f"{text}\n\nThe bias is", 1), encoding="utf-8")
    own = OwnFolder(folder)
    assert own.read().errors == []
    return files_of(own.lessons).keys() - {"01-own.md"}


def test_of_a_lecturers_folder_only_the_pictures_that_a_lesson_shows_are_published(tmp_path):
    (folder := tmp_path / "lessons").mkdir()
    (folder / "linked.png").symlink_to(tmp_path / "outside.png")
    text = "![A](figures/mock-exam.png) `![B](key.png)` ![C](linked.png) ![D](data:image/png;base64,) ![E](gone.png)"
    private = ["exam.png", "mock-exam.png", "key.png", "../outside.png", "marks.csv", "README.md"]
    assert published(folder, text, "figures/mock-exam.png", *private) == {"figures/mock-exam.png"}


@pytest.mark.parametrize(
    ("address", "name"),
    [("./a%20gate.png", "a gate.png"), (r"gate\(1\).png", "gate(1).png"), ("<Q&amp;Ä.PNG>", "Q&Ä.PNG")],
)
def test_a_picture_is_published_however_markdown_spells_its_name(tmp_path, address, name):
    assert published(tmp_path, f"![A gate]({address})", name) == {name}


def test_a_picture_that_only_the_lecturers_computer_would_find_stops_the_build(tmp_path):
    with pytest.raises(tools.CannotBuild, match="Name it from the lessons' folder"):
        published(tmp_path, f"![A gate]({tmp_path}/gate.png)", "gate.png")


@pytest.mark.slow
def test_without_the_registries_the_command_says_what_it_needs(tmp_path):
    nowhere = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    done = build_site(tmp_path / "site", env=clean_environment(HOME=str(tmp_path), **nowhere))
    assert done.returncode == 1
    assert done.stderr.startswith("halfplane: site: Node could not be fetched. The first build needs pip, and access")
    assert not (tmp_path / "site").exists()
