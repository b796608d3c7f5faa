"""The inverse of the normal distribution function, by Moshier's rational approximations.

Stored runs replay draws that scipy's `ndtri` made with these coefficients, so the order of the arithmetic matters: it
gives the same bits, as far as the processor's logarithm does. The standard library's `inv_cdf` often differs.
"""

import numpy as np

from app.engine.arrays import Floats

_TAIL = 0.1353352832366127  # e⁻²
_ROOT_TWO_PI = 2.5066282746310007

# Each row is a power's coefficient in the numerator and in the denominator, from the highest power down.
_MIDDLE = (
    (0.0, 1.0),
    (0.0, 1.9544885833814176),
    (0.0, 4.676279128988815),
    (0.0, 86.36024213908905),
    (-59.96335010141079, -225.46268785411937),
    (98.00107541859997, 200.26021238006066),
    (-56.67628574690703, -82.03722561683334),
    (13.931260938727968, 15.90562251262117),
    (-1.2391658386738125, -1.1833162112133),
)
_NEAR_TAIL = (
    (4.0554489230596245, 1.0),
    (31.525109459989388, 15.779988325646675),
    (57.16281922464213, 45.39076351288792),
    (44.08050738932008, 41.3172038254672),
    (14.684956192885803, 15.04253856929075),
    (2.1866330685079025, 2.504649462083094),
    (-0.1402560791713545, -0.14218292285478779),
    (-0.03504246268278482, -0.03808064076915783),
    (-0.0008574567851546854, -0.0009332594808954574),
)
_FAR_TAIL = (
    (3.2377489177694603, 1.0),
    (6.915228890689842, 6.02427039364742),
    (3.9388102529247444, 3.6798356385616087),
    (1.3330346081580755, 1.3770209948908132),
    (0.20148538954917908, 0.21623699359449663),
    (0.012371663481782003, 0.013420400608854318),
    (0.00030158155350823543, 0.00032801446468212774),
    (2.6580697468673755e-06, 2.8924786474538068e-06),
    (6.239745391849833e-09, 6.790194080099813e-09),
)


def normal_quantiles(shares: Floats) -> Floats:
    """For each share strictly between 0 and 1, the z below which that share of a standard normal lies."""
    flat = shares.ravel()
    centred = flat - 0.5
    z = (centred + centred * _ratio(centred * centred, _MIDDLE)) * _ROOT_TWO_PI
    (tails,) = ((flat <= _TAIL) | (flat > 1 - _TAIL)).nonzero()
    outer = flat[tails]
    root = np.sqrt(-2 * np.log(np.minimum(outer, 1 - outer)))
    correction = _ratio(1 / root, _NEAR_TAIL)
    if (far := root >= 8).any():
        correction[far] = _ratio(1 / root[far], _FAR_TAIL)
    z[tails] = np.copysign(root - np.log(root) / root - correction, centred[tails])
    return np.asarray(z).reshape(shares.shape)


def _ratio(x: Floats, coefficients: tuple[tuple[float, float], ...]) -> Floats:
    """x·P(x)/Q(x), by Horner's rule."""
    above, below = np.full_like(x, coefficients[0][0]), np.full_like(x, coefficients[0][1])
    for p, q in coefficients[1:]:
        if p:
            above *= x
            above += p
        below *= x
        below += q
    return np.asarray(x * above / below)
