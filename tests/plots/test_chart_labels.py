"""Above a chart stand its title and the button that enlarges it, so its labels must stay within its height."""

import pytest

from app.plots.chart import Chart, Dot

# In percent of the height of a chart on a laptop: how far a label's first line reaches above its place.
REACH = {"level": 8, "above": 17, "below": 0}


@pytest.mark.parametrize("train_from_top", [0, 10, 60])
def test_the_label_of_a_value_at_the_top_stays_inside_the_chart(train_from_top):
    chart = Chart(None, None, "", dots=[Dot("validation", 100, 0), Dot("train", 100, train_from_top)])
    chart.label_ends({"validation": ("validation", "100%"), "train": ("train", "")})
    assert min(label.y - REACH[label.side] for label in chart.labels) >= 0
