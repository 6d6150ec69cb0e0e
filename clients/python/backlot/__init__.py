"""Headless 3D rendering: jobs, and a renderer for loops that render and compare.

    import backlot

    backlot.render("chair.glb", "chair.png", size=512)
"""

from ._errors import BacklotError, BacklotWarning
from ._jobs import Result, info, render
from ._objects import Material, Model, Node, Object
from ._renderer import Camera, Renderer
from ._view import Hit, View
from .scene import SceneDescription, SceneObject

__all__ = [
    "BacklotError",
    "BacklotWarning",
    "Camera",
    "Hit",
    "Material",
    "Model",
    "Node",
    "Object",
    "Renderer",
    "Result",
    "SceneDescription",
    "SceneObject",
    "View",
    "info",
    "render",
]
