"""Which arrays of a .mat or .npz file belong together, and which way up they are."""

import io
import struct
import sys

import numpy as np
import pytest
from scipy.io import savemat

from app.base.errors import Refusal
from tests.data.tables.samples import label, read, says

X = np.array([[0.5, 7], [1.5, 3], [2.5, 9], [4, 1], [-1, 2], [3, 3]])
Y = np.array([0, 1, 1, 0, 1, 0])
OTHER_X, OTHER_Y = X + 100, 1 - Y
KINDS = ["épicéa", "chêne", "chêne", "épicéa", "chêne", "épicéa"]


def npz(**arrays):
    np.savez(file := io.BytesIO(), **arrays)
    return file.getvalue()


def mat(**arrays):
    savemat(file := io.BytesIO(), arrays)
    return file.getvalue()


def element(kind, content):
    return struct.pack("<II", kind, len(content)) + content + bytes(-len(content) % 8)


def matlab_object(name):
    """As MATLAB saves a table or a categorical array: class 17, which has no dimensions."""
    reference = element(6, struct.pack("<II", 13, 0)) + element(5, struct.pack("<ii", 1, 1)) + element(1, b"")
    texts = b"".join(element(1, text) for text in (name.encode(), b"MCOS", b"categorical"))
    return element(14, element(6, struct.pack("<II", 17, 0)) + texts + element(14, reference + element(6, bytes(4))))


def points(reading):
    return reading.x.tolist(), reading.y


@pytest.mark.parametrize("save", [npz, mat])
@pytest.mark.parametrize(
    "names",
    [
        "X_train y_train X_test y_test",
        "XTrain YTrain XTest YTest",
        "train_set_x train_set_y test_set_x test_set_y",
        "trainImages trainLabels testImages testLabels",
        "X y Xval yval",
        "Xtr ytr Xte yte",
    ],
)
def test_a_test_set_of_the_same_length_stays_apart_and_can_be_held_out(save, names):
    content = save(**dict(reversed([*zip(names.split(), [X, Y, OTHER_X, OTHER_Y], strict=True)])))
    alone, both = read(content), read(content, split="file")
    assert (points(alone), alone.validation) == ((X.tolist(), Y.tolist()), None)
    assert says(alone, "sheets", names.split()[2])
    assert points(both) == ([*X.tolist(), *OTHER_X.tolist()], [*Y, *OTHER_Y])
    assert both.validation == [6, 7, 8, 9, 10, 11]


@pytest.mark.parametrize("names", ["X1 y1 X2 y2", "arr_0 arr_1 arr_2 arr_3", "arr_0 arr_2 arr_1 arr_3"])
def test_two_matrices_of_one_shape_are_two_sheets(names):
    reading = read(npz(**dict(zip(names.split(), [X, Y, OTHER_X, OTHER_Y], strict=True))), split="file")
    assert points(reading) == (X.tolist(), Y.tolist())
    assert len(reading.roles.grid.source.sheets) == 2


def test_lists_are_put_side_by_side_with_a_note():
    reading = read(mat(strain=X[:, 0], y=X[:, 1], label=Y))
    assert (sorted(reading.features), reading.y) == (["strain", "y"], Y.tolist())
    assert says(reading, "side by side", "strain")


def test_a_second_list_of_labels_is_no_feature():
    reading = read(npz(X=X, y=Y, y_pred=OTHER_Y))
    assert points(reading) == (X.tolist(), Y.tolist())
    assert says(reading, "Left out", "y_pred")


@pytest.mark.parametrize(
    "content",
    [
        npz(X=X.T, Y=Y[None]),
        mat(p=X.T, t=Y),
        mat(data=np.vstack([X.T, Y])),
        mat(X=X.T.reshape(2, 1, 6), y=Y),
        npz(X=X.T, Y=Y[None], classes=np.array(["no", "yes"])),
    ],
    ids=["by its labels", "unnamed", "one matrix", "pictures", "beside two names"],
)
def test_examples_stored_as_columns_become_rows(content):
    reading = read(content)
    assert points(reading) == (X.tolist(), Y.tolist())
    assert says(reading, "examples=rows")


def test_a_wide_matrix_keeps_its_rows_if_its_labels_or_the_user_say_so():
    assert read(npz(X=X.T, y=np.array([0, 1]))).x.shape == (2, 6)
    assert read(npz(X=X.T), examples="rows").x.shape == (2, 5)


@pytest.mark.parametrize(
    "content",
    [mat(meas=X, species=np.array(KINDS, dtype=object)), npz(X=X, y=np.char.encode(KINDS, "utf-8")), mat(X=X, y=KINDS)],
    ids=["cells", "bytes", "characters"],
)
def test_labels_may_be_words(content):
    assert points(read(content)) == (X.tolist(), KINDS)


@pytest.mark.parametrize(
    "content",
    [
        mat(X=X, y=Y, extra=np.array(["no", "yes"], dtype=object)),
        mat(X=X, y=Y, extra=np.array([X, "text"], dtype=object)),
        mat(X=X, y=Y, extra={"year": 2020}),
        mat(X=X, y=Y, extra=3),
        mat(X=X, y=Y) + matlab_object("extra"),
        npz(X=X, y=Y, extra=np.array([{}, {}])),
    ],
    ids=["names", "mixed cells", "struct", "scalar", "object", "pickle"],
)
def test_a_variable_that_is_not_used_is_named_and_costs_nothing(content):
    reading = read(content)
    assert (points(reading), label(reading)) == ((X.tolist(), Y.tolist()), "y")
    assert says(reading, "Left out “extra”")


def test_an_input_never_stands_in_for_labels_that_cannot_be_read():
    with pytest.raises(Refusal, match="“labels” is a MATLAB object"):
        read(mat(X=X) + matlab_object("labels"))


def test_a_cell_array_cannot_claim_more_room_than_the_limit():
    claim = element(6, struct.pack("<II", 1, 0)) + element(5, struct.pack("<ii", 10**5, 10**5)) + element(1, b"c")
    with pytest.raises(Refusal, match="limit"):
        read(mat(X=X, y=Y) + element(14, claim))


@pytest.mark.parametrize("save", [npz, mat])
def test_one_hot_labels_are_classes_unless_numbers_are_asked_for(save):
    one_hot = np.eye(3)[[0, 1, 2, 2, 1, 0]]
    content = save(X_train=X, Y_train=one_hot, X_test=OTHER_X, Y_test=one_hot[:, ::-1])
    assert read(content, split="file").y == [0, 1, 2, 2, 1, 0, 2, 1, 0, 0, 1, 2]
    assert read(content, task="regression").targets.tolist() == one_hot.tolist()
    assert read(content, label="Y_train1,Y_train2").targets.tolist() == one_hot[:, :2].tolist()


def test_without_scipy_a_matlab_file_is_said_to_need_the_server(monkeypatch):
    content = mat(X=X, y=Y)
    monkeypatch.setitem(sys.modules, "scipy.io", None)
    with pytest.raises(Refusal, match="needs a Halfplane server"):
        read(content)
    assert read(npz(X=X, y=Y)).x.tolist() == X.tolist()
