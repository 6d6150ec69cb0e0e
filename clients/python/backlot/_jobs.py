"""Jobs, as `backlot render` and `backlot info` do them."""

import builtins
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ._pipe import Listeners, Pipe

Path = str | os.PathLike[str]
Data = bytes | bytearray | memoryview

_pipe = Pipe()


@dataclass
class Result:
    """What a job did."""

    outputs: list[str]
    """The files that were written."""
    files: dict[str, builtins.bytes]
    """The files themselves, by name, if the job has a `format` and no `output`."""
    warnings: list[str]

    @property
    def bytes(self) -> builtins.bytes:
        """The first of `files`."""
        return next(iter(self.files.values()))


def camel_case(options: dict[str, Any]) -> dict[str, Any]:
    named = {re.sub("_(.)", lambda match: match[1].upper(), name): value for name, value in options.items()}
    return {name: value for name, value in named.items() if value is not None}


def in_memory(input: object, name: str | None) -> dict[str, object] | None:
    return {"name": name or "model", "bytes": input} if isinstance(input, (bytes, bytearray, memoryview)) else None


def _call(method: str, input: object, name: str | None, options: dict[str, Any], listeners: Listeners = {}) -> Any:
    model = in_memory(input, name)
    request = {"fields": camel_case({**options, "input": "-" if model else input}), **camel_case({"model": model})}
    with _pipe.lock:
        if not _pipe.running or _pipe.folder != os.getcwd():
            _pipe.start()
        return _pipe.call(method, request, listeners)


def render(
    input: Path | Sequence[Path] | Data | None = None,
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


def info(input: Path | Data, *, name: str | None = None, **options: Any) -> dict[str, Any]:
    """Tells what a model holds, as `backlot info --json` does."""
    return dict(_call("info", input, name, options))
