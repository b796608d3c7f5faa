"""The formats that courses hand out: LIBSVM, MATLAB, numpy, Orange and Weka."""

import io

import numpy as np
import pytest
from scipy.io import savemat
from scipy.sparse import csc_array
from sklearn.datasets import dump_svmlight_file

from app.base.errors import Refusal
from app.data.tables import saved_arrays, source
from tests.data.tables.samples import label, read

X = np.array([[0.5, 0, -1.25], [0, 0, 2], [3, 1e-3, 0], [0, 0, 0], [-4, 7, 0.1]])
Y = np.array([1, -1, -1, 1, 1])


def saved(save):
    file = io.BytesIO()
    save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "save",
    [
        lambda file: dump_svmlight_file(X, Y, file, zero_based=False),
        lambda file: dump_svmlight_file(X, Y, file, comment="from 0, with a comment"),
        lambda file: savemat(file, {"X": X, "y": Y[:, None]}),
        lambda file: savemat(file, {"y": Y, "X": X, "about": {"year": 2020}}, do_compression=True),
        lambda file: savemat(file, {"X": csc_array(X), "y": Y}),
        lambda file: np.savez(file, X, Y),
        lambda file: np.savez_compressed(file, x_test=X[:2], y_test=Y[:2], x_train=X, y_train=Y),
    ],
)
def test_what_the_libraries_write_is_read_back(save):
    reading = read(saved(save))
    assert (reading.x.tolist(), reading.y) == (X.tolist(), Y.tolist())


def test_arrays_of_another_length_are_another_sheet():
    content = saved(lambda file: savemat(file, {"X": X, "y": Y, "Xval": X[:3], "yval": Y[:3]}))
    assert read(content).roles.grid.source.sheets == ["X, y", "Xval, yval"]
    assert read(content, sheet="Xval, yval").y == [1, -1, -1]


def test_an_array_may_hold_pictures_words_and_gaps():
    pictures = np.arange(12.0).reshape(3, 2, 2) ** 2
    pictures[1, 0, 0] = np.nan
    reading = read(saved(lambda file: np.savez(file, images=pictures, labels=np.array([b"cat", b"dog", b"dog"]))))
    assert (reading.x.tolist(), reading.y) == ([[0, 1, 4, 9], [64, 81, 100, 121]], ["cat", "dog"])


def test_a_pickle_is_never_opened():
    with pytest.raises(Refusal, match="never unpickled"):
        read(saved(lambda file: np.savez(file, X=X, y=np.array([{}] * 5))))


@pytest.mark.parametrize(
    "save",
    [lambda file, x: np.savez_compressed(file, X=x), lambda file, x: savemat(file, {"X": x}, do_compression=True)],
)
def test_packed_arrays_are_held_to_the_unpacked_limit(save, monkeypatch):
    for module in (source, saved_arrays):
        monkeypatch.setattr(module, "MAX_UNPACKED_BYTES", 2**20)
    with pytest.raises(Refusal, match="1 MB once unpacked"):
        read(saved(lambda file: save(file, np.zeros((2000, 100)))))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("1 1:0.5\n-1 99999999:1\n", "1,000 columns"),
        ("1 1:0.5\n-1 two:1\n", "line 2 is not a label followed by"),
        (saved(lambda file: savemat(file, {"X": X, "y": Y}))[:200], "damaged"),
        (saved(lambda file: savemat(file, {"n": 3})), "no array of numbers"),
    ],
    ids=["far index", "no pair", "cut short", "a scalar"],
)
def test_a_broken_one_is_refused_with_the_cause(content, cause):
    with pytest.raises(Refusal, match=cause):
        read(content)


def test_oranges_header_lines_name_the_class_and_are_no_rows():
    reading = read("kind\tsize\tserial\nd\tc\tc\nclass\t\tmeta\nash\t1.5\t7\noak\t2.5\t3\n")
    assert (label(reading), reading.x.tolist(), reading.classes) == ("kind", [[1.5], [2.5]], {"ash": 1, "oak": 1})


def test_in_arff_the_declared_values_decide():
    reading = read(
        '@relation genes % of peas\n@attribute "stem length" real % cm\n'
        "@attribute 'the type' {AA , Aa , aa, NA, 'a, b'}\n"
        "@data\n1,AA % tall\n2 , Aa\n3,aa\n4,NA\n5,'a, b'\n6,?\n"
    )
    assert (reading.features, reading.y) == (["stem length"], ["AA", "Aa", "aa", "NA", "a, b"])
