"""A `backlot pipe` process, and the messages to and from it. src/wire/messages.ts describes them."""

import errno
import io
import json
import math
import os
import shutil
import struct
import subprocess
import sys
import threading
import warnings
import weakref
from collections.abc import Callable, Mapping
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any, cast
from urllib.parse import unquote, urlparse

import numpy as np

from ._errors import BacklotError, BacklotWarning
from ._values import Link, is_array, is_small, sendable

Listeners = Mapping[str, Callable[[Any], object]]

PIPE_BYTES = 2**20
TIDYING_SECONDS = 10


def find_command() -> str:
    """The one that BACKLOT names, that of the checkout which this package came from, or the one on PATH."""
    packages = [Path(__file__).parent.parent]
    with suppress(metadata.PackageNotFoundError):
        origin = json.loads(metadata.distribution("backlot").read_text("direct_url.json") or "{}")
        packages += [Path(unquote(urlparse(origin["url"]).path))] if "dir_info" in origin else []
    checkouts = [str(package / "../../dev") for package in packages if (package / "../../cli.ts").exists()]
    named = os.environ.get("BACKLOT")
    for candidate in [named] if named else [*checkouts, "backlot"] if sys.platform == "linux" else ["backlot"]:
        if found := shutil.which(candidate):
            return found
    fix = "Install the npm package, and put its command on PATH or name it in BACKLOT."
    raise BacklotError(f"there is no backlot command. {fix}", "MISSING_DEPENDENCY")


def _start_apart(command: list[str]) -> "subprocess.Popen[bytes]":
    """In a group of its own, so that Ctrl-C is this program's to deal with."""
    pipe = subprocess.PIPE
    if sys.platform == "win32":
        group = subprocess.CREATE_NEW_PROCESS_GROUP
        return subprocess.Popen(command, stdin=pipe, stdout=pipe, bufsize=0, creationflags=group)
    process = subprocess.Popen(command, stdin=pipe, stdout=pipe, bufsize=0, start_new_session=True)
    if sys.platform == "linux":
        import fcntl

        for stream in filter(None, (process.stdin, process.stdout)):
            with suppress(PermissionError):
                fcntl.fcntl(stream, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
    return process


def encode(message: object) -> list[memoryview]:
    arrays: list[memoryview] = []

    def lift(value: Any) -> Any:
        if isinstance(value, (str, int)):
            return value
        if isinstance(value, (bytes, bytearray, memoryview)):
            arrays.append(memoryview(value).cast("B"))
            return {"$bytes": [len(arrays) - 1, len(arrays[-1])]}
        if isinstance(value, Link):
            return {"$url": value.url}
        if is_array(value):
            array = np.asarray(value)
            if is_small(array) or array.size == 0:
                return lift(array.tolist())
            array = sendable(array)
            data = lift(array.reshape(-1).data)
            return {"data": {"$bytes": [*data["$bytes"], array.dtype.str[1:]]}, "shape": array.shape}
        if isinstance(value, Mapping):
            return {f"${key}" if str(key).startswith("$") else key: lift(field) for key, field in value.items()}
        if isinstance(value, (list, tuple)):
            return [lift(item) for item in value]
        if isinstance(value, float) and not math.isfinite(value):
            return sys.float_info.max if value > 0 else None
        return os.fspath(value) if isinstance(value, os.PathLike) else value

    text = json.dumps(lift(message)).encode()
    return [memoryview(struct.pack("<I", len(text)) + text), *arrays]


class Pipe:
    """Makes one call at a time. Its process starts on first use, and belongs to the process that started it."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.folder = ""
        self._calling = False
        self._process: subprocess.Popen[bytes] | None = None
        _pipes.add(self)

    @property
    def running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def start(self) -> None:
        self.close()
        self.folder = os.getcwd()
        self._process = _start_apart([find_command(), "pipe"])
        self._end = weakref.finalize(self, _end, self._process)

    def call(self, method: str, request: Mapping[str, object], listeners: Listeners = {}) -> Any:
        if self._calling:
            raise BacklotError("a hook cannot make another call while its own is in progress", "INVALID_ARGUMENT")
        parts = encode({"id": 0, "method": method, **request})
        self._calling = True
        try:
            for part in parts:
                self._write(part)
            while "event" in (reply := self._receive()):
                if reply["event"] == "onWarning":
                    warnings.warn(reply["value"], BacklotWarning, stacklevel=4)
                elif reply["event"] in listeners:
                    listeners[reply["event"]](reply["value"])
        except BaseException as error:
            # The rest of the reply would be taken for the next call's. Closing also stops the work.
            self.close()
            # Windows calls a broken pipe an invalid argument.
            if isinstance(error, (BrokenPipeError, EOFError)) or getattr(error, "errno", None) == errno.EINVAL:
                raise BacklotError("Backlot's process ended. The next call starts another.", "CRASHED") from None
            raise
        finally:
            self._calling = False
        if "error" in reply:
            raise reply["error"]
        return reply.get("value")

    def close(self) -> None:
        if self._process:
            self._process = None
            self._end()

    def _disown(self) -> None:
        """Runs in a forked child, which lets go of its copies of the parent's pipes."""
        self.lock, self._calling = threading.RLock(), False
        if self._process:
            self._end.detach()
            _close_streams(self._process)
            self._process.returncode = 0
            self._process = None

    def _write(self, part: memoryview) -> None:
        assert self._process and self._process.stdin
        while part:
            part = part[os.write(self._process.stdin.fileno(), part):]

    def _fill(self, array: bytearray) -> bytearray:
        assert self._process and self._process.stdout
        rest = memoryview(array)
        while rest:
            if not (count := cast(io.RawIOBase, self._process.stdout).readinto(rest)):
                raise EOFError
            rest = rest[count:]
        return array

    def _receive(self) -> Any:
        arrays: dict[int, bytearray] = {}

        def revive(value: dict[str, Any]) -> object:
            if "$bytes" in value:
                place, length, *code = value["$bytes"]
                data = arrays[place] = bytearray(length)
                return np.frombuffer(data, code[0]) if code else data
            if "$error" in value:
                return BacklotError(value["$error"]["message"], value["$error"]["code"])
            return {key.removeprefix("$"): field for key, field in value.items()}

        (length,) = struct.unpack("<I", self._fill(bytearray(4)))
        message = json.loads(self._fill(bytearray(length)), object_hook=revive)
        for index in sorted(arrays):
            self._fill(arrays[index])
        return message


def _close_streams(process: "subprocess.Popen[bytes]") -> None:
    for stream in filter(None, (process.stdin, process.stdout)):
        stream.close()


def _end(process: "subprocess.Popen[bytes]") -> None:
    _close_streams(process)
    try:
        process.wait(TIDYING_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


def _disown_all() -> None:
    for pipe in _pipes:
        pipe._disown()


_pipes: "weakref.WeakSet[Pipe]" = weakref.WeakSet()
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_disown_all)
