"""The code with which model.py and the notebook read a file's rows. Users' names enter it only through `repr`."""

from app.data.notation import Notation
from app.data.rows import FileColumn
from app.exports.notebook.source import source
from app.runs.planning import Plan

_FOR_OTHER_DIGITS = "re unicodedata _SIGNS _FULL_WIDTH _TO_ASCII _ARABIC_THOUSANDS in_ascii"


def row_reader(plan: Plan) -> str:
    """It defines `table_of`, and the classes that `columns_literal` names."""
    blocks = [_body("data.rows")]
    if plan.settings.data.notation:
        blocks += [source("base.numerals", only=_FOR_OTHER_DIGITS), _body("data.notation")]
    return "\n\n\n".join(blocks)


def columns_literal(plan: Plan, names: str) -> str:
    """`names` is the variable that lists the columns' names, which are all that plain columns need."""
    if all(column == FileColumn(column.name) for column in plan.file_columns):
        return f"[FileColumn(name) for name in {names}]"
    return "\n".join(["[", *(f"    FileColumn({_arguments(column)})," for column in plan.file_columns), "]"])


def _body(module: str) -> str:
    return source(module).partition("\n\n")[2]


def _arguments(column: FileColumn) -> str:
    given: dict[str, object] = {"words": column.words or None, "fill": column.fill}
    given |= {"read": column.read} if isinstance(column.read, Notation) else {}
    return ", ".join([repr(column.name), *(f"{name}={value!r}" for name, value in given.items() if value is not None)])
