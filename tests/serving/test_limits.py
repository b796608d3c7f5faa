"""What is far past a limit is refused before the work is done. How soon is measured in benchmarks/limits.py."""

import json

import numpy as np
import pytest

from app.base.errors import Refusal
from app.data.tables import foresight, source, stages
from app.data.tables.choices import Choices
from app.data.tables.stages import read_table
from app.experiments.resampling.study import Source
from app.homework.papers import answers_api
from app.homework.problems import generation
from app.homework.problems.kinds import Conventions, ProblemOptions
from app.importing.preview import PageChoices, preview_of

JSON = {"content-type": "application/json"}


def test_too_many_answers_are_refused_before_any_is_looked_at():
    with pytest.raises(Refusal, match="answers: Too many items: the limit is 2,000"):
        answers_api.Answers.read({"answers": {str(cell): [] for cell in range(2001)}})
    assert len(answers_api.Answers.read({"answers": {str(cell): 1 for cell in range(2000)}}).answers) == 2000


def test_the_longest_answers_fit_their_body_and_a_million_are_not_even_parsed(client):
    longest = {"😀" * 76 + f"{cell:04}": "😀" * answers_api.LONGEST_ANSWER for cell in range(2000)}
    address = "/api/v1/homework/none/papers/none/answers"
    assert client.put(address, content=json.dumps({"answers": longest}), headers=JSON).status_code == 404
    reply = client.put(address, content=b'{"answers": {' + b'"1":1,' * 10**6, headers=JSON)
    assert (reply.status_code, "2,000 answers" in reply.json()["cause"]) == (413, True)


def test_a_flood_of_unknown_fields_is_one_refusal(client):
    reply = client.post("/api/v1/train", json={"data": {str(field): 1 for field in range(5000)}, "epochs": 1})
    assert (reply.status_code, reply.json()["field"]) == (422, "data")


def test_too_many_large_samples_are_refused_after_drawing_one(client, monkeypatch):
    plan, drawn = Source.plan, []
    monkeypatch.setattr(Source, "plan", lambda self, index: drawn.append(index) or plan(self, index))
    reply = client.post("/api/v1/resample", json={"data": {"name": "circle", "points": 100_000}, "epochs": 1})
    assert (reply.status_code, reply.json()["field"], drawn) == (422, "count", [0])


def test_a_search_for_problems_that_is_far_too_slow_is_given_up_early(monkeypatch):
    """One new problem a round, and a hundred rounds a second."""
    generator, rounds = generation.Generator(1, ProblemOptions(kind="delta"), Conventions()), []
    [sample, *_] = generator._fair(generation.Dice(0, "", 0))
    monkeypatch.setattr(generator, "_fair", lambda dice: rounds.append(dice) or [(dice.turn, *sample[1:])])
    monkeypatch.setattr(generation, "monotonic", lambda: len(rounds) / 100)
    monkeypatch.setattr(generation, "has_passed", lambda deadline: len(rounds) / 100 > deadline)
    assert len(generator.numbers(95, 0, deadline=1)) == 95
    rounds.clear()
    with pytest.raises(Refusal):
        generator.numbers(500, 0, deadline=2)
    assert len(rounds) < 60


def table_of_words(rare_words):
    """1,500 rows of 6 columns with 20 words each. Rare words stand where a sample of the lines does not see them."""
    words = np.random.default_rng(0).integers(0, 20, (1500, 6)).astype(str).astype(object)
    words[61 : 61 + 5 * rare_words : 5, 2:] = np.arange(20, 20 + rare_words).astype(str)[:, None]
    rows = [",".join([*(f"w{word}" for word in row), "yes" if i % 3 else "no"]) for i, row in enumerate(words)]
    return "\n".join(["a,b,c,d,e,f,class", *rows]).encode()


@pytest.fixture
def rows_read(monkeypatch):
    """With every limit scaled down to suit such a table."""
    for module in (foresight, source):
        monkeypatch.setattr(module, "MAX_CELLS", 100_000)
    monkeypatch.setattr(foresight, "_FEWEST_BYTES", 0)
    monkeypatch.setattr(foresight, "_BYTES_IN_A_SAMPLE", len(table_of_words(0)) // 5 - 100)
    roles_of, counts = stages.roles_of, []
    monkeypatch.setattr(stages, "roles_of", lambda grid, how: counts.append(len(grid.lines)) or roles_of(grid, how))
    return counts


def test_words_that_make_too_many_cells_are_refused_from_a_sample_and_the_preview_still_offers_columns(rows_read):
    with pytest.raises(Refusal, match="once each word has a column"):
        read_table(table_of_words(0), Choices(words="columns"))
    assert max(rows_read) < 400
    preview = preview_of(table_of_words(0), PageChoices())
    assert (preview.refusal.status, preview.grid.columns) == (413, [*"abcdef", "class"])
    assert preview_of(table_of_words(0), PageChoices(untick=[0, 1, 2])).reading.x.shape == (1500, 60)


def test_a_table_that_fits_only_because_of_words_that_the_sample_missed_is_read(rows_read):
    assert read_table(table_of_words(40), Choices(words="columns")).x.shape == (1500, 40)
