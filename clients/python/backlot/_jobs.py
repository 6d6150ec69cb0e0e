"""Jobs, as `backlot render` and `backlot info` do them."""

import base64
import builtins
import mimetypes
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ._pipe import Listeners, Pipe
from ._values import camel_case, described
from .scene import SceneDescription

Path = str | os.PathLike[str]
Data = bytes | bytearray | memoryview

Scene = SceneDescription | Mapping[str, Any]

SHOWN = ("png", "jpg", "jpeg", "webp", "avif", "gif", "mp4", "webm")

_pipe = Pipe()


@dataclass
class Result:
    """What a job did."""

    outputs: list[str]
    """The files that were written."""
    files: dict[str, builtins.bytes] = field(repr=False)
    """The files themselves, by name, if the job has a `format` and no `output`."""
    warnings: list[str]

    @property
    def bytes(self) -> builtins.bytes:
        """The first of `files`."""
        return next(iter(self.files.values()))

    def _repr_png_(self) -> builtins.bytes | None:
        """A notebook shows its first picture or video."""
        ending, data = self._first()
        return data if ending == "png" else None

    def _repr_html_(self) -> str | None:
        ending, data = self._first()
        if ending in ("", "png"):
            return None
        kind = mimetypes.types_map.get(f".{ending}", f"image/{ending}")
        source = f"data:{kind};base64,{base64.b64encode(data).decode()}"
        return f'<video src="{source}" controls loop></video>' if kind.startswith("video") else f'<img src="{source}">'

    def _first(self) -> tuple[str, builtins.bytes]:
        for name in [*self.files, *self.outputs]:
            if (ending := name.rpartition(".")[2].lower()) in SHOWN:
                if name in self.files:
                    return ending, self.files[name]
                with open(name, "rb") as file:
                    return ending, file.read()
        return "", b""


def in_memory(input: object, name: str | None) -> dict[str, object] | None:
    return {"name": name or "model", "bytes": input} if isinstance(input, (bytes, bytearray, memoryview)) else None


def _call(method: str, input: object, name: str | None, options: dict[str, Any], listeners: Listeners = {}) -> Any:
    model = in_memory(input, name)
    fields = camel_case({**options, "input": "-" if model else input})
    scenes = {key: described(each) for key, each in fields.items() if isinstance(each, Mapping) and "backlot" in each}
    request = {"fields": {**fields, **scenes}, **camel_case({"model": model})}
    with _pipe.lock:
        if not _pipe.running or _pipe.folder != os.getcwd():
            _pipe.start()
        return _pipe.call(method, request, listeners)


def render(
    input: Path | Sequence[Path] | Data | Scene | None = None,
    output: Path | None = None,
    *,
    name: str | None = None,
    passes: Sequence[str] | None = None,
    on_progress: Callable[[dict[str, float]], object] = lambda progress: None,
    **options: Any,
) -> Result:
    """Renders a job, whose options are the command's flags, as in `env_rotation=90`. `passes` is `--pass`.

    With a `format` and no `output`, the files come back in the result. If an input fails the others are still done,
    and the first failure is then raised. `name` is that of a model in bytes.
    """
    arrived: list[dict[str, Any]] = []
    fields = {"pass": passes, **options, "output": output}
    order = _call("render", input, name, fields, {"onResult": arrived.append, "onProgress": on_progress})["results"]
    results = [arrived[index] for index in order]
    for result in results:
        if "error" in result:
            raise result["error"]
    return Result(
        outputs=[path for result in results for path in result["outputs"]],
        files={file["name"]: bytes(file["bytes"]) for result in results for file in result.get("files", [])},
        warnings=[warning for result in results for warning in result["warnings"]],
    )


def info(input: Path | Data | Scene, *, name: str | None = None, **options: Any) -> dict[str, Any]:
    """Tells what a model holds, as `backlot info --json` does."""
    return dict(_call("info", input, name, options))
