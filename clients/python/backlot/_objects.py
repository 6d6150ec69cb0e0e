"""Handles to the objects of a live scene. Each keeps its own description, for a new process to build it from."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import scene
from ._errors import BacklotError
from ._joints import Joints, postures_of
from ._values import camel, camel_within, described, suggest

if TYPE_CHECKING:
    from ._renderer import Renderer

Fields = dict[str, Any]
ValuePath = tuple[str, ...]
Changes = list[tuple[ValuePath, Any]]

TABLES = re.compile(r"material|set|joints|instances|settings|materials|nodes(\n[^\n]*(\nmaterial)?)?")
"""The fields whose own keys are set one by one."""

SHAPES: dict[str, list[tuple[int, ...]]] = {
    **{name: [(3,)] for name in ("position", "rotation", "target", "move", "turn")},
    "scale": [(), (3,)],
    "pose": [(4, 4)],
}


def value_in(whole: Any, path: ValuePath) -> Any:
    for key in path:
        whole = whole.get(key) if isinstance(whole, dict) else None
    return whole


def assign(whole: Fields, path: ValuePath, value: object) -> None:
    """It comes last among its siblings, since a later edit wins."""
    for key in path[:-1]:
        whole = whole.setdefault(key, {})
    whole.pop(path[-1], None)
    if value is not None:
        whole[path[-1]] = value


def changes_for(whole: Fields, path: ValuePath, fields: Fields) -> Changes:
    earlier = value_in(whole, path)
    if earlier is not None and (not isinstance(earlier, dict) or "bytes" in earlier):
        pairs = [text.split("=", 1) for text in earlier] if isinstance(earlier, list) else None
        table = {"preset": earlier} if pairs is None else {key.strip(): value.strip() for key, value in pairs}
        return [(path, {key: value for key, value in {**table, **fields}.items() if value is not None})]
    changes: Changes = []
    for key, value in fields.items():
        is_table = isinstance(value, dict) and "bytes" not in value and TABLES.fullmatch("\n".join((*path, key)))
        changes += changes_for(whole, (*path, key), value) if is_table else [((*path, key), value)]
    return changes


def fields_of(values: Mapping[str, Any] | None, named: Mapping[str, Any]) -> Fields:
    fields = {**(values or {}), **{camel(name): value for name, value in named.items()}}
    return dict(described({name: camel_within(name, value) for name, value in fields.items()}))


def placement(name: str, value: Any) -> Any:
    """A value that can be checked here, and so sent later; or else None."""
    if name == "visible":
        return bool(value) if isinstance(value, (bool, np.bool_)) else None
    if name not in SHAPES or value is None or isinstance(value, (str, Mapping)):
        return None
    try:
        array = np.asarray(value, float)
    except (TypeError, ValueError):
        array = np.empty(0)
    if not np.isfinite(array).all():
        raise BacklotError(f"{name} takes finite numbers", "INVALID_ARGUMENT")
    if array.shape not in SHAPES[name]:
        wanted = {"pose": "4 by 4", "scale": "1 or 3"}.get(name, "3")
        raise BacklotError(f"{name} takes {wanted} numbers, not the shape {array.shape}", "INVALID_ARGUMENT")
    if name == "pose" and np.abs(array[3, :3]).max() > 1e-5:
        raise BacklotError("a pose has 0, 0, 0, 1 as its last row. Transpose it.", "INVALID_ARGUMENT")
    return array.tolist()


class Node:
    """An object of a scene, or a node of a model. Each field that a scene gives it is an attribute."""

    _renderer: "Renderer"
    _object: "Object"
    _path: ValuePath
    _pose: NDArray[np.float64] | None = None
    """What `pose` last gave, which may since have been changed in place."""

    def __init__(self, renderer: "Renderer", owner: "Object", path: ValuePath) -> None:
        self._renderer, self._object, self._path = renderer, owner, path

    def set(self, values: Mapping[str, Any] | None = None, /, **fields: Any) -> None:
        """Changes some fields together. Those within `material`, `set` and `nodes` change one by one; None removes."""
        self._renderer._change(self._object, changes_for(self._object._fields, self._path, fields_of(values, fields)))

    @property
    def _known(self) -> Mapping[str, object]:
        return scene.SceneNodeEdit.__annotations__

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or camel(name) not in self._known:
            raise AttributeError(name if name.startswith("_") else self._unknown(name))
        value = value_in(self._object._fields, (*self._path, camel(name)))
        if name == "pose":
            if self._pose is None:
                self._pose = np.eye(4) if value is None else np.array(value, float).reshape(4, 4)
                self._renderer._lent.append(self)
            return self._pose
        if name in SHAPES and isinstance(value, list):
            value = np.array(value, float)
            value.flags.writeable = False
        return True if name == "visible" and value is None else value

    def __setattr__(self, name: str, value: object) -> None:
        if name.startswith("_"):
            return super().__setattr__(name, value)
        if camel(name) not in self._known or name in ("type", "objects"):
            raise AttributeError(self._unknown(name))
        placed = placement(name, value)
        if placed is None:
            return self.set({camel(name): value})
        self._renderer._queue(self._object, (*self._path, name), placed)
        if name == "pose" and isinstance(value, np.ndarray) and value.dtype == float:
            self._renderer._lent += [self] if self._pose is None else []
            self._pose = value
        elif name == "pose" and self._pose is not None:
            self._pose = np.array(placed)

    def _unknown(self, name: str) -> str:
        return f"{name!r} is no attribute that can be set on a {type(self).__name__}. {suggest(name, self._known)}"


class Material:
    """One of an object's materials, or all that a pattern names. Each of its properties can be set as an attribute."""

    def __init__(self, owner: "Object", name: str) -> None:
        vars(self).update(_object=owner, _name=name)

    def set(self, values: Mapping[str, Any] | None = None, /, **properties: Any) -> None:
        """Changes some values, such as `color` or `texture`. None takes an earlier change back."""
        owner, name, given = vars(self)["_object"], vars(self)["_name"], fields_of(values, properties)
        if owner._fields["type"] == "model":
            owner.set(set={f"{name}.{key}": value for key, value in given.items()})
        else:
            owner.set(material=given)

    def __setattr__(self, name: str, value: object) -> None:
        self.set({camel(name): value})


class Object(Node):
    """An object of a live scene. Moving it costs nothing until the next call to its renderer."""

    def __init__(
        self, renderer: "Renderer", key: int, fields: Fields, parent: "Object | None", reading: Fields
    ) -> None:
        super().__init__(renderer, self, ())
        self._key, self._fields, self._parent, self._reading = key, fields, parent, reading
        self._facts: Fields = {}
        self._nodes: dict[str, Node] = {}

    @property
    def bounds(self) -> NDArray[np.float64] | None:
        """Its least and greatest corners as it was added, 2 by 3."""
        return np.array(self._facts["bounds"], float) if self._facts["bounds"] else None

    def node(self, name: str | int) -> Node:
        """A model's node of some name, in which `*` matches anything; or the `index` of one that has none."""
        name = str(name)
        self._check_name("node", name)
        return self._nodes.setdefault(name, Node(self._renderer, self, ("nodes", name)))

    def material(self, name: str = "*") -> Material:
        """A material of some name, in which `*` matches anything."""
        self._check_name("material", name)
        return Material(self, name)

    @property
    def _known(self) -> Mapping[str, object]:
        return dict(getattr(scene, f"{self._fields['type'].title()}Object").__annotations__)

    def _check_name(self, what: str, name: str) -> None:
        if "*" not in name and name not in self._facts[f"{what}s"]:
            raise BacklotError(f"there is no {what} {name!r}. {suggest(name, self._facts[f'{what}s'])}", "NOT_FOUND")

    def __repr__(self) -> str:
        return f"<{self._fields['type']} {self._fields.get('name', self._key)!r}>"


class Model(Object):
    """A model in a live scene."""

    _held_time: float | None = None
    """One from `load` holds the pose of its `time`, and rests while it has no animation."""

    @property
    def variants(self) -> list[str]:
        return list(self._facts["variants"])

    @property
    def animations(self) -> list[dict[str, Any]]:
        """Each has a `name` and a `duration`."""
        return list(self._facts["animations"])

    @property
    def joint_limits(self) -> dict[str, tuple[float, float]]:
        """The least and the greatest value of each of a robot's joints, but for those that mimic another."""
        limits = {each["name"]: each.get("limits") or (-np.inf, np.inf) for each in self._facts["joints"]}
        return {name: (least, most) for name, (least, most) in limits.items()}

    def __getattr__(self, name: str) -> Any:
        if name == "joints":
            return Joints(self)
        return self._held_time if name == "time" and self._held_time is not None else super().__getattr__(name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "joints":
            postures, is_stack = postures_of(self, value)
            if is_stack:
                raise BacklotError("a stack of joint values goes to `render`, as `joints`", "INVALID_ARGUMENT")
            return self._renderer._queue(self, ("joints",), postures[0])
        if self._held_time is None or name not in ("animation", "time"):
            return super().__setattr__(name, value)
        if name == "animation":
            self.set(animation=value, time=self._held_time if isinstance(value, (str, int)) else None)
            return
        if isinstance(self.animation, (str, int)):
            self.set(time=value)
        self._held_time = value
