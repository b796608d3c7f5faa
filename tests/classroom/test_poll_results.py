"""The histogram's bins, and that every question of the course can be asked and drawn."""

from collections import Counter
from math import inf

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.classroom.poll.boundaries import boundary_of, shared_plane
from app.classroom.poll.histogram import MOST_BINS, bins_for
from app.classroom.poll.rounds import Answer
from app.classroom.poll.voting import verdict_on
from app.lessons.measures import typed_number


def bins(*rounds):
    return bins_for([Counter(Answer(float(value), "", False) for value in values) for values in rounds])


def test_a_few_numbers_get_a_bar_each_in_every_round():
    assert bins([2, 2, -1], [0.5]) == [(-1, -1), (0.5, 0.5), (2, 2)]


def test_one_wild_answer_does_not_flatten_the_rest():
    assert bins([*range(10), 1e9]) == [(0, 2), (2, 4), (4, 6), (6, 8), (8, 10), (10, inf)]


def test_a_number_on_an_edge_is_in_the_bin_that_starts_with_it():
    found = bins([0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6])
    assert [one for one in found if one.holds(0.3)] == [(0.3, 0.4)]


@settings(max_examples=150, derandomize=True)
@given(st.lists(st.floats(-1e100, 1e100) | st.integers(-5, 5) | st.floats(1, 1.000001), min_size=6, max_size=40))
def test_every_number_is_in_one_bin(values):
    found = bins(values)
    assert len(found) <= MOST_BINS + 3
    assert all(sum(one.holds(value) for one in found) == 1 for value in values)


@pytest.mark.slow
def test_the_answer_to_every_question_is_right_and_every_solution_on_a_plane_is_drawn(client):
    library = client.app.state.lessons
    for step in (step for lesson in library.lessons.values() for step in lesson.steps):
        stage = library.stage(step.address)
        if step.kind == "number":
            assert verdict_on(stage, typed_number(stage.solved.head.view.answer)).state == "solved", step.address
        elif step.kind == "task" and shared_plane(stage):
            assert boundary_of(stage.solved, stage), step.address
