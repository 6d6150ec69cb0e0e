"""A renderer that stays open. All its state is kept here, so a new process can take over after a fork or a crash."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from ._errors import BacklotError
from ._jobs import Data, Path, in_memory
from ._joints import postures_of
from ._objects import Changes, Fields, Model, Node, Object, ValuePath
from ._objects import assign, changes_for, fields_of, placement, value_in
from ._pipe import Listeners, Pipe
from ._values import camel_case, link, suggest
from ._view import Hit, View
from .scene import SceneDescription, SceneObject

OF_READING = ("root", "missingTextures", "limits", "resolution")


class _Strict:
    """Refuses to set an attribute that it does not have, which would otherwise change nothing, in silence."""

    _settable: ClassVar[tuple[str, ...]] = ()

    def __setattr__(self, name: str, value: object) -> None:
        if not (name in self._settable or name.startswith("_")):
            hint = suggest(name, self._settable) if self._settable else "`set` changes its scene."
            raise AttributeError(f"{name!r} is no attribute that can be set on a {type(self).__name__}. {hint}")
        super().__setattr__(name, value)


@dataclass
class Camera(_Strict):
    """As in OpenCV: a point X of the world shows at K (R X + t), and (0, 0) is the centre of the top left pixel."""

    _settable = ("K", "R", "t", "dist")

    K: ArrayLike
    R: ArrayLike = ((1, 0, 0), (0, 1, 0), (0, 0, 1))
    t: ArrayLike = (0, 0, 0)
    dist: ArrayLike | None = None


CameraChoice = Camera | Object | str | None


def _refuse(problem: str) -> BacklotError:
    return BacklotError(problem, "INVALID_ARGUMENT")


class Renderer(_Strict):
    """Holds a scene on a device, and sends only what changes. It may be forked, pickled and shared by threads."""

    def __init__(
        self,
        size: int | tuple[int, int] | None = None,
        *,
        scene: SceneDescription | Mapping[str, Any] | None = None,
        device: str | int | None = None,
        remote: str | None = None,
        plugins: Sequence[Path] = (),
        root: Path | None = None,
        **look: Any,
    ) -> None:
        """`size` is the width and the height. The rest, such as `env` and `background`, are the fields of a scene."""
        if isinstance(look.get("env"), str) and (os.path.splitext(look["env"])[1] or os.sep in look["env"]):
            look["env"] = link(look["env"])
        if not isinstance(scene or {}, Mapping):
            raise _refuse("`scene` takes a scene itself, as a dict. `load` takes a scene's file.")
        fields = fields_of(scene, {name: value for name, value in look.items() if value is not None})
        for name in ("backlot", "version", "$schema", *(["size"] if size else [])):
            fields.pop(name, None)
        first = fields.pop("objects", [])
        self._opening = camel_case({
            "size": size or (640, 480),
            "device": device,
            "remote": remote,
            "folder": os.getcwd(),
            "plugin": [os.path.abspath(plugin) for plugin in plugins],
            "reading": camel_case({"root": root and os.path.abspath(root)}),
        })
        self._look = Object(self, 0, fields, None, {})
        self._objects: dict[int, Object] = {}
        self._last_key = 0
        self._queued: dict[tuple[int, ValuePath], object] = {}
        self._lent: list[Node] = []
        self._pipe = Pipe()
        for each in first:
            self.add(each)

    @property
    def objects(self) -> list[Object]:
        return list(self._objects.values())

    @property
    def models(self) -> list[Model]:
        return [each for each in self.objects if isinstance(each, Model)]

    def add(
        self, object: SceneObject | Mapping[str, Any] | str, /, *, parent: Object | None = None, **fields: Any
    ) -> Object:
        """Adds an object as a scene would say it, or by its type and its fields, to the scene or to a group."""
        return self._add(fields_of({"type": object} if isinstance(object, str) else object, fields), parent, {})

    def load(self, model: Path | Data, *, name: str | None = None, keep_axes: bool = False, **options: Any) -> Model:
        """Adds a model from any path, where its format has it arrive. `name` is that of a model in bytes."""
        given = fields_of(None, options)
        reading = {key: given.pop(key) for key in OF_READING if key in given}
        if "root" in reading:
            reading["root"] = os.path.abspath(options["root"])
        file = fields_of(in_memory(model, name), {}) or link(str(model))
        added = self._add({"type": "model", "file": file, "up": "y" if keep_axes else "stated", **given}, None, reading)
        assert isinstance(added, Model)
        if "animation" not in given:
            added._held_time = 0
        return added

    def __getitem__(self, name: str) -> Object:
        """The first object of some name."""
        named = {each._fields.get("name"): each for each in reversed(self.objects)}
        if name not in named:
            raise KeyError(f"there is no object {name!r}. {suggest(name, filter(None, named))}")
        return named[name]

    def remove(self, object: Object) -> None:
        """Takes an object out of the scene, with any that it holds, and frees it."""
        with self._pipe.lock:
            keys = [self._key_of(object)]
            keys += (key for key, each in self._objects.items() if each._parent and each._parent._key in keys)
            for key in keys:
                del self._objects[key]
            self._queued = {place: value for place, value in self._queued.items() if place[0] not in keys}
            self._lent = [node for node in self._lent if node._object._key not in keys]
            if self._pipe.running:
                self._pipe.call("remove", {"keys": keys})

    def unload(self, model: Model) -> None:
        """The same as `remove`."""
        self.remove(model)

    def set(self, values: Mapping[str, Any] | None = None, /, **fields: Any) -> None:
        """Changes the scene's own fields, such as `env` or `background`."""
        given = fields_of(values, fields)
        if "objects" in given:
            raise _refuse("objects come by `add`, and go by `remove`")
        self._change(self._look, changes_for(self._look._fields, (), given))

    def render(
        self,
        camera: CameraChoice | Sequence[Camera] = None,
        passes: Sequence[str] = ("color", "depth"),
        *,
        poses: Mapping[Any, ArrayLike] = {},
        joints: Mapping[Model, ArrayLike | Mapping[str, ArrayLike]] = {},
        time: float | Sequence[float] | None = None,
        size: int | tuple[int, int] | None = None,
        antialias: bool = True,
        normal_space: str = "world",
    ) -> View:
        """Draws one view, or a stack: one for each of a list of cameras, poses, rows of joints or times."""
        placed = {node: np.asarray(pose, float) for node, pose in poses.items()}
        if any(pose.shape[-2:] != (4, 4) or pose.ndim > 3 for pose in placed.values()):
            raise _refuse("a pose is 4 by 4, and a stack of them N by 4 by 4")
        cameras = list(camera) if isinstance(camera, Sequence) and not isinstance(camera, str) else None
        if not all(isinstance(each, Camera) for each in cameras or []):
            raise _refuse("a list of cameras holds only `Camera`s")
        times = None if time is None or np.ndim(time) == 0 else np.asarray(time, float).tolist()
        counts = {len(pose) for pose in placed.values() if pose.ndim == 3}
        postures = {self._key_of(robot): postures_of(robot, values) for robot, values in joints.items()}
        counts |= {len(rows) for rows, is_stack in postures.values() if is_stack}
        counts |= {len(each) for each in (cameras, times) if each is not None}
        if len(counts) > 1 or 0 in counts:
            raise _refuse(f"cameras, poses, joints and times need one length above 0, not {sorted(counts)}")
        count = max(counts, default=1)
        views = [
            {
                **self._viewing(cameras[at] if cameras else camera, times[at] if times else time),
                "poses": [
                    {"key": self._key_of(node), "path": node._path, "pose": pose[at] if pose.ndim == 3 else pose}
                    for node, pose in placed.items()
                ],
                "joints": [
                    {"key": key, "values": rows[at if is_stack else 0]} for key, (rows, is_stack) in postures.items()
                ],
            }
            for at in range(count)
        ]
        result = View({}, [])

        def receive(view: dict[str, Any]) -> None:
            for name, sent in view["arrays"].items():
                array = np.asarray(sent).reshape(view["height"], view["width"], -1)
                array = array[..., 0] if array.shape[2] == 1 else array
                if not result.owners:
                    result.arrays[name] = np.empty((count, *array.shape), array.dtype) if counts else array
                if counts:
                    result.arrays[name][len(result.owners)] = array
            result.owners.append(view["owners"])

        names = [passes] if isinstance(passes, str) else passes
        options = camel_case(dict(passes=names, size=size, antialias=antialias, normal_space=normal_space))
        self._call("draw", {"views": views, "options": options}, {"onView": receive})
        return result

    def picture(
        self,
        camera: CameraChoice = None,
        format: str = "png",
        *,
        time: float | None = None,
        size: int | tuple[int, int] | None = None,
        quality: int | None = None,
    ) -> bytes:
        """Draws one view as a file in memory."""
        request = {"views": [self._viewing(camera, time)], "options": camel_case({"size": size})}
        return bytes(self._call("picture", camel_case({**request, "format": format, "quality": quality})))

    def pick(self, x: int, y: int, camera: CameraChoice = None, *, time: float | None = None) -> Hit | None:
        """What lies under a pixel, counted from the top left."""
        hit = self._call("pick", {"views": [self._viewing(camera, time)], "options": {}, "x": x, "y": y})
        if not hit or not hit["keys"]:
            return None
        position, normal = np.array(hit["position"], float), np.array(hit["normal"], float)
        return Hit(self._objects[hit["keys"][0]], hit["name"], hit["instance"], position, normal, hit["depth"])

    def save(self, path: Path, camera: CameraChoice = None) -> None:
        """Writes a scene file that gives the same picture. What that needs goes into a folder beside it."""
        self._call("save", {"path": os.path.abspath(path), **self._viewing(camera, None)})

    def close(self) -> None:
        """Ends its process. Using it again starts another."""
        with self._pipe.lock:
            self._pipe.close()

    def __enter__(self) -> "Renderer":
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_pipe"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _pipe=Pipe())

    def _repr_png_(self) -> bytes:
        return self.picture()

    def _key_of(self, node: object) -> int:
        if not isinstance(node, Node) or self._objects.get(node._object._key) is not node._object:
            raise _refuse("that is no object of this renderer's scene")
        return node._object._key

    def _viewing(self, camera: object, time: object) -> Fields:
        if isinstance(camera, Camera):
            camera = {key: np.asarray(value, float) for key, value in vars(camera).items() if value is not None}
        elif camera is not None and not isinstance(camera, str):
            camera = self._key_of(camera)
        return camel_case({"camera": camera, "time": time})

    def _add(self, fields: Fields, parent: Object | None, reading: Fields) -> Object:
        below = fields.pop("objects", []) if fields.get("type") == "group" else []
        with self._pipe.lock:
            if parent:
                self._key_of(parent)
            self._last_key += 1
            added = (Model if fields.get("type") == "model" else Object)(self, self._last_key, fields, parent, reading)
            self._send(self._ready(), added)
            self._objects[added._key] = added
            try:
                for each in below:
                    self._add(each, added, reading)
            except BacklotError:
                self.remove(added)
                raise
            return added

    def _send(self, pipe: Pipe, added: Object) -> None:
        parent = added._parent and added._parent._key
        request = {"key": added._key, "parent": parent, "object": added._fields, "reading": added._reading}
        facts = pipe.call("add", camel_case(request))
        added._facts = added._facts or facts

    def _queue(self, owner: Object, path: ValuePath, value: object) -> None:
        with self._pipe.lock:
            self._queued[self._key_of(owner), path] = value
            assign(owner._fields, path, value)

    def _change(self, owner: Object, changes: Changes) -> None:
        with self._pipe.lock:
            key = 0 if owner is self._look else self._key_of(owner)
            own = [{"key": key, "path": path, "value": value} for path, value in changes]
            facts = self._call("change", {}, more=own)
            for path, value in changes:
                assign(owner._fields, path, value)
            owner._facts = facts.get(str(key), owner._facts)
            for node in [node for node in self._lent if node._object is owner]:
                if any(path == (*node._path, "pose") for path, _ in changes):
                    node._pose = None
                    self._lent.remove(node)

    def _call(self, method: str, request: Fields, listeners: Listeners = {}, more: Sequence[Fields] = ()) -> Any:
        """Sends the changes of place so far. They are kept for the next call if this one fails."""
        with self._pipe.lock:
            for node in self._lent:
                path, pose = (*node._path, "pose"), placement("pose", node._pose)
                if pose != (value_in(node._object._fields, path) or np.eye(4).tolist()):
                    self._queue(node._object, path, pose)
            queued = [{"key": key, "path": path, "value": value} for (key, path), value in self._queued.items()]
            try:
                result = self._ready().call(method, {**request, "changes": [*queued, *more]}, listeners)
            except BacklotError as error:
                if error.code == "CONTEXT_LOST":
                    self._pipe.close()
                raise
            self._queued = {}
            return result

    def _ready(self) -> Pipe:
        if not self._pipe.running:
            self._pipe.start()
            try:
                self._pipe.call("open", {**self._opening, "look": self._look._fields})
                for each in self.objects:
                    self._send(self._pipe, each)
            except BaseException:
                self._pipe.close()
                raise
        return self._pipe
