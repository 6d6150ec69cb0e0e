"""Headless 3D rendering: jobs, and a renderer for loops that render and compare.

    import backlot

    backlot.render("chair.glb", "chair.png", size=512)
"""

from ._jobs import Result, info, render
from ._pipe import BacklotError, BacklotWarning
from ._renderer import Camera, Model, Renderer, View

__all__ = ["BacklotError", "BacklotWarning", "Camera", "Model", "Renderer", "Result", "View", "info", "render"]
