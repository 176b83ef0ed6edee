"""Starts Sage, as its own prompt would."""

import passagemath_flint  # noqa: F401
import passagemath_modules  # noqa: F401
import passagemath_symbolics  # noqa: F401
