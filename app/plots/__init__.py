"""From the state of a run to the geometry that an SVG template draws."""
