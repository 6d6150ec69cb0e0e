"""The values of a robot's joints, in radians or metres."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._errors import BacklotError
from ._values import suggest

if TYPE_CHECKING:
    from ._objects import Model


def _numbers(value: Any, most_dimensions: int) -> NDArray[np.float64]:
    try:
        array = np.asarray(value, float)
    except (TypeError, ValueError):
        array = np.array(np.nan)
    if not np.isfinite(array).all() or array.ndim > most_dimensions:
        raise BacklotError("joints take finite numbers. Keys are given by `set`.", "INVALID_ARGUMENT")
    return array


def _columns(names: list[str], given: Any) -> dict[str, NDArray[np.float64]]:
    if isinstance(given, Mapping):
        for name in given:
            if name not in names and "*" not in name:
                raise BacklotError(f"there is no joint {name!r}. {suggest(name, names)}", "NOT_FOUND")
        return {name: _numbers(value, 1) for name, value in given.items()}
    array = _numbers(given, 2)
    if array.shape[-1:] != (len(names),):
        problem = f"it has {len(names)} joints, {', '.join(names)}, which the shape {array.shape} does not fit"
        raise BacklotError(problem, "INVALID_ARGUMENT")
    return dict(zip(names, array.T))


def postures_of(model: "Model", given: Any) -> tuple[list[dict[str, Any]], bool]:
    """A model's `joints` as they are with each row of these values, and whether those are a stack."""
    names = [each["name"] for each in model._facts["joints"]]
    if not names:
        raise BacklotError("that object has no joint that can move", "INVALID_ARGUMENT")
    columns = _columns(names, given)
    counts = {len(column) for column in columns.values() if column.ndim}
    if len(counts) > 1:
        raise BacklotError(f"its joints need one length, not {sorted(counts)}", "INVALID_ARGUMENT")
    kept = {name: value for name, value in model._fields.get("joints", {}).items() if name not in columns}
    rows = [
        {**kept, **{name: float(column[at] if column.ndim else column) for name, column in columns.items()}}
        for at in range(max(counts, default=1))
    ]
    return rows, bool(counts)


class Joints(Mapping[str, Any]):
    """A robot's joints by name, in the order of its tree. Each can be assigned."""

    def __init__(self, model: "Model") -> None:
        self._model = model

    def __getitem__(self, name: str) -> Any:
        if name not in self._model.joint_limits:
            raise KeyError(f"there is no joint {name!r}. {suggest(name, self)}")
        return self._model._fields.get("joints", {}).get(name, 0.0)

    def __setitem__(self, name: str, value: float) -> None:
        self.update({name: value})

    def update(self, values: Mapping[str, float]) -> None:
        setattr(self._model, "joints", values)

    def __iter__(self) -> Iterator[str]:
        return iter(self._model.joint_limits)

    def __len__(self) -> int:
        return len(self._model.joint_limits)

    def __repr__(self) -> str:
        return repr(dict(self))
