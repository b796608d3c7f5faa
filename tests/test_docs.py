"""The manual names everything that a user can set or call, and points at nothing that is not there."""

import argparse
import re
from pathlib import Path
from typing import Literal, get_args, get_origin

import pytest
from pydantic import BaseModel

from app import cli
from app.runs.setup import Setup

ROOT = Path(__file__).parent.parent
MANUAL = sorted((ROOT / "docs").glob("*.md"))
PAGES = [*MANUAL, *sorted(ROOT.glob("*.md"))]
FOLDERS = (".ci", "app", "benchmarks", "docs", "scripts", "static", "templates", "tests")
EXPORTED_FILES = {"model.py"}


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def prose_of(page):
    return re.sub(r"^(`{3,}).*?^\1$", "", text_of(page), flags=re.DOTALL | re.MULTILINE)


def code_in(text):
    return re.findall(r"`([^`]+)`", text)


def names_in(annotation):
    """The choices that a type offers, and the fields of the objects within it, at any depth."""
    if get_origin(annotation) is Literal:
        yield from get_args(annotation)
    elif isinstance(annotation, type) and issubclass(annotation, BaseModel):
        for name, field in annotation.model_fields.items():
            yield name
            yield from names_in(field.annotation)
    else:
        for part in get_args(annotation):
            yield from names_in(part)


def test_every_section_of_the_set_up_has_a_heading():
    headings = "".join(re.findall(r"^### .*", prose_of("docs/api.md"), re.MULTILINE))
    assert set(Setup.model_fields) == set(code_in(headings))


@pytest.mark.parametrize("section", ["data", "model", "training"])
def test_every_set_up_field_has_a_row_that_names_its_parts_and_choices(section):
    text = prose_of("docs/api.md").partition(f"### `{section}`")[2].partition("\n#")[0]
    rows = [line for line in text.splitlines() if line.startswith("|")]
    missing = []
    for name, field in Setup.model_fields[section].annotation.model_fields.items():
        row = "".join(row for row in rows if name in code_in(row.split("|")[1]))
        # The built-in data sets have a table of their own.
        place = text if row and name == "name" else row
        words = (name, *names_in(field.annotation))
        missing += [(name, word) for word in words if f"`{word}`" not in place and f'"{word}"' not in place]
    assert missing == []


def usages_of(parser):
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, command in action.choices.items():
                yield f"halfplane {name}"
                yield from usages_of(command)
        elif not isinstance(action, argparse._HelpAction):
            yield from action.option_strings


def test_the_manual_lists_exactly_the_flags_and_subcommands():
    text = prose_of("docs/operations.md").partition("## The command")[2].partition("\n## ")[0]
    tables = "\n".join(line for line in text.splitlines() if line.startswith("|"))
    assert set(re.findall(r"`(--[a-z-]+|halfplane [a-z-]+)", tables)) == set(usages_of(cli._parser()))


def test_the_manual_lists_exactly_the_routes(client):
    routes = {
        f"{method.upper()} {path.removeprefix('/api/v1')}"
        for path, methods in client.app.openapi()["paths"].items()
        for method in methods
    }
    named = {
        f"{found[1]} {found[2].removeprefix('/api/v1')}"
        for page in MANUAL
        for code in code_in(prose_of(page))
        if (found := re.match(r"(GET|POST|PUT|PATCH|DELETE) (/[^?\s]*)", code))
    }
    patterns = {route: re.sub(r"\\\{\w+\\\}", "[^/]+", re.escape(route)) for route in routes}
    pairs = [(route, name) for route in routes for name in named if re.fullmatch(patterns[route], name)]
    assert routes - {route for route, _ in pairs} == set(), "undocumented"
    assert named - {name for _, name in pairs} == set(), "documented, but not served"


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose_of(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            broken.append(link)
    assert broken == []


@pytest.fixture(scope="module")
def project_paths():
    """Each with its endings, since a page may write app/runs/setup.py as runs/setup.py."""
    paths = [path.relative_to(ROOT).parts for folder in FOLDERS for path in (ROOT / folder).rglob("*")]
    return {*FOLDERS, *("/".join(parts[start:]) for parts in paths for start in range(len(parts)))}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_project_path_exists(page, project_paths):
    words = {word for code in code_in(prose_of(page)) for word in code.split() if re.fullmatch(r"[\w.][\w./-]*", word)}
    paths = {
        word.rstrip("/")
        for word in words
        if word.startswith(tuple(f"{folder}/" for folder in FOLDERS)) or re.search(r"\w\.(py|js|css)$|/.*\.html$", word)
    }
    assert paths - project_paths - EXPORTED_FILES == set()
