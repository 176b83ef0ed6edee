"""The centers or cosets of lattice vectors."""

from typing import Any, NamedTuple

from ._errors import InvalidArgument
from ._values import Array, as_array, as_integers, packed


class Points(NamedTuple):
    numbers: Array | None = None  # None is the origin
    are_cosets: bool = False
    batch: tuple[int, ...] | None = None  # None if one serves all vectors

    def spread(self, shape: tuple[int, ...], out: Array | None = None) -> Array | None:
        """The numbers for vectors of this shape, as the extension takes them."""
        if self.numbers is None:
            return None
        return packed(self.numbers, self.numbers.shape if self.batch is None else (*shape, self.numbers.shape[-1]), out)


def as_rows(numbers: Any, columns: int, degree: int) -> Any:
    """An array of vectors, flat or as polynomials, with each vector along the last axis. None for another shape."""
    shape, dimension = numbers.shape, columns * degree
    if shape[-1:] == (dimension,):
        return numbers
    if shape == (0,):
        return numbers.reshape(0, dimension)
    return numbers.reshape(*shape[:-2], dimension) if shape[-2:] == (columns, degree) else None


def read_points(columns: int, degree: int, center: Any, coset: Any, centers: Any = None, cosets: Any = None) -> Points:
    given = [value for value in (center, coset, centers, cosets) if value is not None]
    if not given:
        return Points()
    if len(given) > 1:
        raise TypeError("give only one of center, coset, centers and cosets")
    are_cosets, dimension = center is None and centers is None, columns * degree
    numbers = (as_integers if are_cosets else as_array)(given[0], degree)
    shape = numbers.shape
    if centers is None and cosets is None:
        if shape in [(dimension,), (columns, degree), (dimension, 1), (1, dimension)]:
            return Points(numbers, are_cosets)
    elif (rows := as_rows(numbers, columns, degree)) is not None:
        return Points(rows, are_cosets, rows.shape[:-1])
    advice = "; centers= and cosets= take one for each vector" if shape[-1:] == (dimension,) else ""
    raise InvalidArgument(f"a center or coset has {dimension} coordinates, got the shape {shape}{advice}")
