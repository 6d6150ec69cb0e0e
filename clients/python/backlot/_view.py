"""What a live renderer gives."""

import re
import struct
import zlib
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._objects import Node, Object


@dataclass
class Hit:
    """What lies under a pixel."""

    object: Object
    node: str
    """The name of the node that drew it."""
    instance: int
    position: NDArray[np.float64]
    normal: NDArray[np.float64]
    depth: float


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

    def mask(self, shown: Node) -> NDArray[np.bool_]:
        """Where an object or a node shows, from the id pass."""
        pattern = ".*".join(map(re.escape, shown._path[1].split("*"))) if shown._path else None
        masks = []
        for ids, owners in zip(self.id.reshape(len(self.owners), -1), self.owners):
            own = [owner for owner in owners if shown._object._key in owner["keys"]]
            own = [owner for owner in own if not pattern or any(re.fullmatch(pattern, name) for name in owner["names"])]
            masks.append(np.isin(ids, [owner["id"] + copy for owner in own for copy in range(owner["count"])]))
        return np.reshape(masks, self.id.shape)

    def __repr__(self) -> str:
        return f"View({', '.join(f'{name}={array.shape}' for name, array in self.arrays.items())})"

    def _repr_png_(self) -> bytes | None:
        """A notebook shows its colours, or those of a stack's first view."""
        if "color" not in self.arrays:
            return None
        picture = self.color.reshape(-1, *self.color.shape[-3:])[0]
        height, width, _ = picture.shape
        rows = np.pad(picture.reshape(height, -1), ((0, 0), (1, 0)))
        header = struct.pack(">IIB4B", width, height, 8, 6, 0, 0, 0)
        file = b"\x89PNG\r\n\x1a\n"
        for chunk in (b"IHDR" + header, b"IDAT" + zlib.compress(rows.tobytes()), b"IEND"):
            file += struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        return file
