"""Every experiment, in the order of the gallery."""

from app.experiments.cross_validation.experiment import CrossValidationExperiment
from app.experiments.experiment import Experiment
from app.experiments.optimisers.experiment import Optimisers
from app.experiments.overfitting.experiment import OverfittingExperiment
from app.experiments.resampling.experiment import ManyDataSets
from app.experiments.side_by_side.experiment import SideBySide
from app.experiments.starts.experiment import Starts
from app.experiments.surface.experiment import ErrorSurface

EXPERIMENTS: dict[str, type[Experiment]] = {
    kind.slug: kind
    for kind in (
        OverfittingExperiment,
        CrossValidationExperiment,
        Starts,
        ManyDataSets,
        SideBySide,
        ErrorSurface,
        Optimisers,
    )
}
