"""A lecturer's lesson, for tests to alter."""

from app.lessons.library import Library

LESSON = """\
---
title: NOR
setup:
  data: {name: nor}
sliders:
  bias: {label: Bias, range: [-2, 2, 0.5], sets: {b: 1}}
---

## Neither

```yaml
setup:
  model: {layers: [{weights: [[-1, -1]], bias: [-1]}]}
show: [plane, table]
controls: [bias]
checks:
  wrong == 0: Look at {{ first_wrong }}.
solution: {slide: {bias: 0.5}}
claims:
  - separable
```

The bias is {{ b }}.
It fires when $z \\ge 0$.

### Task

Make NOR.

### Answer

A bias of {{ b }}.

## Which?

### Predict

- [x] This
- [ ] That
  Think again.
"""


def load(folder, text, name="19-nor.md"):
    (folder / name).write_text(text, "utf-8")
    return Library.load(folder)
