"""Templates are compiled once, and never served from a stale or broken copy."""

from unittest.mock import patch

import pytest
from jinja2 import Environment, FileSystemLoader

from app.http.compiled_templates import CompiledTemplates


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "page.html").write_text("{{ 1 + 1 }} <{{ name }}>")
    (tmp_path / "options.py").write_text("autoescape=False")
    return tmp_path


def render(folder, **options):
    cache = CompiledTemplates(folder, folder / "options.py")
    environment = Environment(loader=FileSystemLoader(folder), bytecode_cache=cache, **options)
    return environment.get_template("page.html").render(name="&")


def test_a_later_start_compiles_nothing(folder):
    render(folder)
    with patch.object(Environment, "compile", side_effect=AssertionError):
        assert render(folder) == "2 <&>"


def test_an_edit_to_the_template_or_to_the_options_is_seen(folder):
    render(folder)
    (folder / "options.py").write_text("autoescape=True")
    assert render(folder, autoescape=True) == "2 <&amp;>"
    (folder / "page.html").write_text("new")
    assert render(folder, autoescape=True) == "new"


@pytest.mark.parametrize("kept", [0, 20, 40, 200])
def test_a_copy_that_was_cut_short_is_made_again(folder, kept):
    render(folder)
    [copy] = (folder / "__pycache__").iterdir()
    copy.write_bytes(copy.read_bytes()[:kept])
    assert render(folder) == "2 <&>"


def test_where_no_copy_can_be_kept_the_page_is_still_drawn(folder):
    (folder / "__pycache__").write_text("")
    assert render(folder) == "2 <&>"
