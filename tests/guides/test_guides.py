import re
from html import unescape

import pytest

from app.guides.corrections import CORRECTIONS
from app.playground import hosting
from tests.clients import serving


def links_in(html):
    return [unescape(link) for link in re.findall(r'<a [^>]*href="(/[^"]*)"', html)]


@pytest.mark.parametrize("path", ["/teach", "/help"])
def test_every_link_opens(client, path):
    links = set(links_in(client.get(path).text))
    assert len(links) > 10
    assert {link for link in links if client.get(link).status_code != 200} == set()


def test_every_correction_has_its_step(client):
    links = links_in(client.get("/teach").text)
    assert all(f"/lessons/{correction.step.replace('.', '/')}" in links for correction in CORRECTIONS)


def test_the_api_is_found_under_help_and_not_in_the_header(client):
    assert "/docs" in links_in(client.get("/help").text)
    assert {"/teach", "/help", "/docs"} & set(links_in(client.get("/lessons").text)) == {"/teach", "/help"}


def test_teach_says_why_only_where_classes_and_homework_are_absent(client, monkeypatch):
    assert "needs-a-server" not in client.get("/teach").text
    monkeypatch.setitem(hosting._SLOTS, "teach-class", [])
    assert "needs-a-server" in client.get("/teach").text


def test_the_link_to_chosen_steps_is_at_the_address_that_a_class_can_reach(sqlite):
    with serving(sqlite, public_url="https://example.edu") as client:
        assert 'data-address="https://example.edu/lessons"' in client.get("/teach/steps").text
