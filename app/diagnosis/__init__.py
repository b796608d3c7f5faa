"""Why a run is stuck, slow or overfitting, and a change that was seen to help.

Read in this order: layers, symptoms, cures, grades, unseen, trials, capacity, causes, search.
"""
