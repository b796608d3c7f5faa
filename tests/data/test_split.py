import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from sklearn.preprocessing import StandardScaler

from app.data.dataset import Dataset
from app.data.split import count_held_out, hold_out
from app.runs.points import dataset_of
from app.runs.setup import Data


def with_class_sizes(sizes):
    labels = np.repeat(np.arange(len(sizes)), sizes)[:, None]
    return Dataset.of(np.zeros((len(labels), 1)), labels, range(len(sizes)))


@given(st.lists(st.integers(10, 60), min_size=2, max_size=10), st.integers(1, 85), st.integers(0, 99))
def test_each_class_gives_its_share_to_within_a_row(sizes, percent, seed):
    dataset, share = with_class_sizes(sizes), percent / 100
    counts = np.bincount(dataset.labels[hold_out(dataset, share, seed)], minlength=len(sizes))
    assert (np.abs(counts - share * np.array(sizes)) < 1).all()
    assert counts.sum() == max(1, (percent * sum(sizes) + 50) // 100)


@given(st.lists(st.integers(0, 4), min_size=2, max_size=5), st.floats(0, 0.999))
def test_no_class_loses_its_last_training_row(sizes, share):
    dataset = with_class_sizes(sizes)
    assert set(dataset.labels[~hold_out(dataset, share, 0)]) == set(dataset.labels)


@given(st.lists(st.integers(1, 12), min_size=1, max_size=5), st.just(0) | st.floats(0, 0.999))
def test_the_count_that_a_preview_shows_is_that_of_the_rows_that_are_held_out(sizes, share):
    assert count_held_out(share, sum(sizes), len(sizes)) == hold_out(with_class_sizes(sizes), share, 0).sum()


def test_the_seed_chooses_the_rows():
    dataset = with_class_sizes([50, 50])
    assert (hold_out(dataset, 0.3, 1) == hold_out(dataset, 0.3, 1)).all()
    assert (hold_out(dataset, 0.3, 1) != hold_out(dataset, 0.3, 2)).any()


def test_scaling_is_fitted_to_the_training_rows_alone():
    dataset = dataset_of(Data(name="wine", validation=0.4, scale="standard"))
    theirs = StandardScaler().fit(dataset.x[dataset.training_rows])
    np.testing.assert_allclose(dataset.scaled(dataset.x), theirs.transform(dataset.x), atol=1e-12)


def test_a_constant_column_is_only_centred():
    dataset = dataset_of(Data(x=[[0.1, 1], [0.1, 2], [0.1, 3]], y=[0, 1, 1], scale="standard"))
    assert dataset.scaled(dataset.x)[:, 0].tolist() == [0, 0, 0]
