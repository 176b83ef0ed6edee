"""Exact, reproducible discrete Gaussian sampling over the integers and over lattices.

    import numpy as np, offcenter as oc
    z = oc.LazyCdt(sigma=3).sample(np.full(10**6, 0.25), rng=oc.Rng(seed=1))

The weight of x is exp(-(x-c)²/2σ²) = exp(-π(x-c)²/s²), and every width is named: `sigma=` or `s=`. Numbers are
exact. The float 3.19 means that float, and the text "3.19" means 319/100, as it does to the command.
"""

from ._loading import own_libraries as _own_libraries

try:
    with _own_libraries():
        from ._core import STREAM_VERSION, __version__
except ImportError as error:
    raise ImportError(
        f"offcenter's extension module did not load: {error}. Install the package with pip; it needs the shared "
        "libraries of GMP, MPFR, FLINT (with Arb), libsodium and Highway that it was built with."
    ) from error

from ._basis import Basis, Table1, table1
from ._check import Report, check
from ._dynamic import Dynamic
from ._errors import Error, InvalidArgument, OutOfRange, ParseError, PrecisionExhausted, SystemFailure
from ._gadget import GadgetCosetSampler, GadgetPerturbation, GadgetPreimageSampler
from ._gadget_keys import GadgetKey, GadgetPublicKey, GadgetTag
from ._integers import Cdt, HardenedZiggurat, IntegerSampler, Isochronous, LazyCdt, TaylorCdt, TwinCdt, Ziggurat
from ._keys import load_key
from ._lattices import HybridSampler, KleinSampler, LatticeSampler, PeikertSampler, Perturbation
from ._law import cdf, pmf, tail
from ._ntru import NtruKey, NtruPublicKey
from ._preimages import Hardness, PreimageSampler, TrapdoorSampler
from ._progress import progress
from ._rejection import RejectionStep
from ._ring import ModularRing
from ._rng import Rng
from ._sampler import Sampler, load, loads
from ._uniform import fixed_weight, ternary, uniform

__all__ = [
    "STREAM_VERSION",
    "Basis",
    "Cdt",
    "Dynamic",
    "Error",
    "GadgetCosetSampler",
    "GadgetKey",
    "GadgetPerturbation",
    "GadgetPreimageSampler",
    "GadgetPublicKey",
    "GadgetTag",
    "HardenedZiggurat",
    "Hardness",
    "HybridSampler",
    "IntegerSampler",
    "InvalidArgument",
    "Isochronous",
    "KleinSampler",
    "LatticeSampler",
    "LazyCdt",
    "ModularRing",
    "NtruKey",
    "NtruPublicKey",
    "OutOfRange",
    "ParseError",
    "PeikertSampler",
    "Perturbation",
    "PrecisionExhausted",
    "PreimageSampler",
    "RejectionStep",
    "Report",
    "Rng",
    "Sampler",
    "SystemFailure",
    "Table1",
    "TaylorCdt",
    "TrapdoorSampler",
    "TwinCdt",
    "Ziggurat",
    "__version__",
    "cdf",
    "check",
    "fixed_weight",
    "load",
    "load_key",
    "loads",
    "pmf",
    "progress",
    "table1",
    "tail",
    "ternary",
    "uniform",
]
