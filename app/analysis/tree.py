"""A regression tree on one input, to set beside a network: grown greedily, and pruned at its weakest links."""

from dataclasses import dataclass, replace

import numpy as np

from app.engine.arrays import Floats


@dataclass(frozen=True)
class Tree:
    mean: float  # What it answers as a leaf.
    error: float  # Σ(y − mean)² over the training points that reach it.
    cut: float = 0.0
    branches: "tuple[Tree, Tree] | None" = None  # For x ≤ cut, and for x > cut.

    @property
    def leaves(self) -> "list[Tree]":
        return [leaf for branch in self.branches for leaf in branch.leaves] if self.branches else [self]

    @property
    def cuts(self) -> list[float]:
        return [*self.branches[0].cuts, self.cut, *self.branches[1].cuts] if self.branches else []

    def __call__(self, x: Floats) -> Floats:
        return np.array([leaf.mean for leaf in self.leaves])[np.searchsorted(self.cuts, x)]


def grow(x: Floats, y: Floats, depth: int) -> Tree:
    """Each split is the one that leaves the least squared error."""
    leaf, values = Tree(float(y.mean()), _spread(y)), np.unique(x)
    if depth <= 0 or len(values) < 2 or not np.ptp(y):
        return leaf
    cut = min((values[1:] + values[:-1]) / 2, key=lambda cut: _spread(y[x <= cut]) + _spread(y[x > cut]))
    left = x <= cut
    branches = grow(x[left], y[left], depth - 1), grow(x[~left], y[~left], depth - 1)
    return replace(leaf, cut=float(cut), branches=branches)


def prune(tree: Tree, price: float) -> Tree:
    """The subtree with the least squared error + price × leaves: a split stays only if it saves more than it costs."""
    if not tree.branches:
        return tree
    kept = replace(tree, branches=(prune(tree.branches[0], price), prune(tree.branches[1], price)))
    is_worth_it = sum(leaf.error + price for leaf in kept.leaves) < tree.error + price
    return kept if is_worth_it else Tree(tree.mean, tree.error)


def _spread(y: Floats) -> float:
    return float(np.square(y - y.mean()).sum())
