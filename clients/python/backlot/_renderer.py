"""A renderer that stays open. All its state is kept here, so a new process can take over after a fork or a crash."""

import difflib
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._jobs import Data, Path, camel_case, in_memory
from ._pipe import BacklotError, Pipe


class _Strict:
    """Refuses to set an attribute that it does not have, which would otherwise change nothing, in silence."""

    _settable: ClassVar[tuple[str, ...]] = ()

    def __setattr__(self, name: str, value: object) -> None:
        is_first = name not in vars(self) and name in type(self).__annotations__
        if not (name in self._settable or name.startswith("_") or is_first):
            near = difflib.get_close_matches(name, self._settable, 1)
            hint = f"Did you mean {near[0]!r}?" if near else f"It takes {', '.join(self._settable) or 'none'}."
            raise AttributeError(f"{name!r} is no attribute that can be set on a {type(self).__name__}. {hint}")
        super().__setattr__(name, value)


@dataclass
class Camera(_Strict):
    """As in OpenCV: a point X of the world shows at K (R X + t), and (0, 0) is the centre of the top left pixel."""

    _settable = ("K", "R", "t")

    K: ArrayLike
    R: ArrayLike = ((1, 0, 0), (0, 1, 0), (0, 0, 1))
    t: ArrayLike = (0, 0, 0)


@dataclass(eq=False)
class Model(_Strict):
    """A loaded model. Set `pose`, `visible`, `variant`, `animation` and `time` freely."""

    _settable = ("pose", "visible", "variant", "animation", "time")

    bounds: NDArray[np.float64] | None
    """Its least and greatest corners as it was loaded, 2 by 3."""
    variants: list[str]
    animations: list[dict[str, Any]]
    _load: dict[str, Any] = field(repr=False)
    pose: ArrayLike = field(default_factory=lambda: np.eye(4))
    """From the model to the world, 4 by 4."""
    visible: bool = True
    variant: str | int | None = None
    animation: str | int | None = None
    time: float = 0


@dataclass
class View:
    """An array for each pass, with rows from the top. In a stack, each has one more axis in front."""

    arrays: dict[str, NDArray[Any]]
    owners: list[list[dict[str, Any]]]
    """For each view, the `id`, `count` and `name` of every node that the id pass tells apart."""

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self.arrays:
            raise KeyError(f"{name} was not among the passes")
        return self.arrays[name]

    @property
    def color(self) -> NDArray[np.uint8]:
        """Height by width by 4: sRGB with straight alpha."""
        return self["color"]

    @property
    def depth(self) -> NDArray[np.float32]:
        """Height by width: the distance along the view axis, or 0 for the background."""
        return self["depth"]

    @property
    def normal(self) -> NDArray[np.float32]:
        """Height by width by 3, or zeros for the background."""
        return self["normal"]

    @property
    def id(self) -> NDArray[np.uint32]:
        """Height by width: a number for each node, or 0 for the background."""
        return self["id"]

    def mask(self, model: Model) -> NDArray[np.bool_]:
        """Where a model shows, from the id pass."""
        masks = []
        for ids, owners in zip(self.id.reshape(len(self.owners), -1), self.owners):
            own = [owner for owner in owners if owner["key"] == model._load["key"]]
            masks.append(np.isin(ids, [owner["id"] + copy for owner in own for copy in range(owner["count"])]))
        return np.reshape(masks, self.id.shape)


def _placing(model: Model, pose: NDArray[Any]) -> dict[str, Any]:
    state = {name: getattr(model, name) for name in ("visible", "variant", "animation", "time")}
    return {"key": model._load["key"], "matrix": pose.T.ravel(), **state}


class Renderer(_Strict):
    """Holds models on a device, and draws them from any camera. It may be forked, pickled and shared by threads."""

    models: list[Model]

    def __init__(
        self,
        size: int | tuple[int, int] = (640, 480),
        *,
        env: Path | None = None,
        background: str | Sequence[float] | None = None,
        tonemap: str | None = None,
        exposure: float | None = None,
        engine: str | None = None,
        settings: Mapping[str, object] | None = None,
        device: str | int | None = None,
        plugins: Sequence[Path] = (),
    ) -> None:
        """`size` is the width and the height. The rest are as the command's flags."""
        look = {"background": background, "tone_mapping": tonemap, "exposure": exposure, "technique": engine}
        self._settings = camel_case({
            "size": size,
            "device": device,
            "env": os.path.abspath(env) if isinstance(env, os.PathLike) else env,
            "folder": os.getcwd(),
            "plugin": [os.path.abspath(plugin) for plugin in plugins],
            "scene": camel_case({**look, "settings": settings}),
        })
        self.models = []
        self._loads = 0
        self._pipe = Pipe()

    def load(self, model: Path | Data, *, name: str | None = None, **options: Any) -> Model:
        """Adds a model to the scene, where its format has it arrive. `name` is that of a model in bytes."""
        source = in_memory(model, name) or os.path.abspath(str(model))
        with self._pipe.lock:
            self._loads += 1
            request = {"key": self._loads, "model": source, "options": camel_case(options)}
            facts = self._ready().call("load", request)
            bounds = facts["bounds"] and np.array(facts["bounds"], float)
            self.models.append(Model(bounds, facts["variants"], facts["animations"], request))
            return self.models[-1]

    def unload(self, model: Model) -> None:
        """Takes a model out of the scene, and frees it."""
        with self._pipe.lock:
            self.models.remove(model)
            if self._pipe.running:
                self._pipe.call("unload", {"key": model._load["key"]})

    def render(
        self,
        camera: Camera | Sequence[Camera],
        passes: Sequence[str] = ("color", "depth"),
        *,
        poses: Mapping[Model, ArrayLike] = {},
        size: int | tuple[int, int] | None = None,
        antialias: bool = True,
        normal_space: str = "world",
    ) -> View:
        """Draws one view, or a stack of them: one for each camera of a list, or each pose of N by 4 by 4."""
        if any(model not in self.models for model in poses):
            raise BacklotError("a pose is of a model that this renderer does not hold", "INVALID_ARGUMENT")
        placed = {model: np.asarray(poses.get(model, model.pose), float) for model in self.models}
        if any(pose.shape[-2:] != (4, 4) or pose.ndim > 3 for pose in placed.values()):
            raise BacklotError("a pose is 4 by 4, and a stack of them N by 4 by 4", "INVALID_ARGUMENT")
        counts = {len(pose) for pose in placed.values() if pose.ndim == 3}
        counts |= set() if isinstance(camera, Camera) else {len(camera)}
        if len(counts) > 1 or 0 in counts:
            raise BacklotError(f"cameras and poses need one length above 0, not {sorted(counts)}", "INVALID_ARGUMENT")
        count = max(counts, default=1)
        views = [
            {
                "camera": {key: np.asarray(value, float) for key, value in vars(each).items()},
                "models": [_placing(model, pose[at] if pose.ndim == 3 else pose) for model, pose in placed.items()],
            }
            for at, each in enumerate([camera] * count if isinstance(camera, Camera) else camera)
        ]
        result = View({}, [])

        def receive(view: dict[str, Any]) -> None:
            for name, sent in view["arrays"].items():
                array = np.frombuffer(sent["bytes"], sent["type"]).reshape(view["height"], view["width"], -1)
                array = array[..., 0] if array.shape[2] == 1 else array
                if not result.owners:
                    result.arrays[name] = np.empty((count, *array.shape), array.dtype) if counts else array
                if counts:
                    result.arrays[name][len(result.owners)] = array
            result.owners.append(view["owners"])

        names = [passes] if isinstance(passes, str) else passes
        options = camel_case(dict(passes=names, size=size, antialias=antialias, normal_space=normal_space))
        with self._pipe.lock:
            self._ready().call("draw", {"views": views, "options": options}, {"onView": receive})
        return result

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

    def _ready(self) -> Pipe:
        if not self._pipe.running:
            self._pipe.start()
            try:
                self._pipe.call("open", self._settings)
                for model in self.models:
                    self._pipe.call("load", model._load)
            except BaseException:
                self._pipe.close()
                raise
        return self._pipe
