"""Which example the page works through. The plane's ring, the diagram and the arithmetic all follow it."""

from app.runs.moment import Moment
from app.runs.view import View
from app.training.trace import ExampleWork, work_through

_MOST_LOOKED_AT = 32


def worked_index(moment: Moment, view: View) -> int:
    """Among the last step's batch, or before any step among the training rows."""
    inputs, trace = moment.plan.task.examples.training_inputs, moment.trace
    if view.example or not moment.plan.network.hidden or not len(inputs):
        return view.example % (len(trace.rows) if trace else len(inputs) or 1)
    # An input of 0 makes a column of zeros in a network's working, so it opens on an example with few of them.
    first = inputs[trace.rows[:_MOST_LOOKED_AT]] if trace else inputs[:_MOST_LOOKED_AT]
    return int((first == 0).sum(axis=1).argmin())


def worked_position(moment: Moment, view: View) -> int | None:
    """Its place among the training rows. Before any step there is one only if it was asked for."""
    if moment.trace:
        return int(moment.trace.rows[worked_index(moment, view)])
    wanted = view.example or view.weight or view.phase is not None or moment.plan.obstacle
    return worked_index(moment, view) if moment.plan.task.examples.training_count and wanted else None


def worked_example(moment: Moment, view: View) -> ExampleWork | None:
    """Its numbers, as the last step saw them."""
    if moment.trace:
        return moment.trace.example(worked_index(moment, view))
    position = worked_position(moment, view)
    return None if position is None else work_through(moment.plan.task, moment.progress.params, position)
