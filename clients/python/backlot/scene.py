"""The types of a scene. `build.ts schemas` generates this file."""

# flake8: noqa: E501

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Annotated, Any, Literal, TypeAlias, TypedDict

from numpy.typing import ArrayLike, NDArray

_SceneDescriptionNeeds = TypedDict("_SceneDescriptionNeeds", {
    "backlot": "Literal['scene']",
})
_SceneDescriptionMay = TypedDict("_SceneDescriptionMay", {
    "$schema": "str",
    "version": "Literal[1]",
    "objects": "SceneObjects",
    "materials": "Mapping[str, SceneMaterial]",
    "duration": "float",
    "cuts": "SceneCuts",
    "overlays": "Sequence[SceneOverlay]",
    "font": "SceneFile | Sequence[SceneFile]",
    "audio": "SceneFile | SceneTrack | Sequence[SceneFile | SceneTrack]",
    "settings": "Mapping[str, object]",
    "size": "Sequence[int] | int",
    "target": "Sequence[float] | NDArray[Any] | str",
    "fov": "float",
    "azimuth": "float",
    "elevation": "float",
    "margin": "float",
    "orthographic": "bool",
    "camera": "str | int",
    "background": "SceneFile | str | Sequence[float] | NDArray[Any] | SceneValueKeys",
    "tonemap": "str",
    "exposure": "float | SceneValueKeys",
    "engine": "str",
    "move": "Literal['orbit', 'push-in', 'pull-back', 'crane', 'reveal', 'fly', 'hold']",
    "moveAmount": "float",
    "moveSpan": "Sequence[float] | NDArray[Any]",
    "frameArea": "Sequence[float] | NDArray[Any]",
    "randomJoints": "bool",
    "linkObjects": "bool",
    "callout": "Sequence[str] | str",
    "dimensions": "bool | Literal['mm', 'cm', 'm', 'in', 'ft']",
    "modelUnit": "Literal['mm', 'cm', 'm', 'in', 'ft']",
    "explode": "float | SceneValueKeys",
    "section": "Literal['x', 'y', 'z', 'front', 'back', 'left', 'right', 'top', 'bottom'] | Sequence[float] | NDArray[Any]",
    "sectionAt": "float | SceneValueKeys",
    "sectionColor": "str",
    "supersample": "int",
    "fStop": "float | SceneValueKeys",
    "focus": "float | str | SceneValueKeys",
    "shutter": "float",
    "env": "Literal['studio', 'bright', 'soft', 'dramatic', 'jewellery', 'none'] | SceneFile",
    "envRotation": "float | SceneValueKeys",
    "envFollow": "bool",
    "envGround": "bool | float",
    "envIntensity": "float | SceneValueKeys",
    "envBlur": "float | SceneValueKeys",
    "occlusion": "bool",
    "shadow": "bool",
    "shadowStrength": "float",
    "shadowSoftness": "float",
    "reflection": "bool | float",
    "bloom": "bool | float | SceneValueKeys",
    "edges": "bool | float | SceneValueKeys",
    "intrinsics": "Sequence[float] | NDArray[Any]",
    "mount": "str",
    "mountAxes": "Literal['opencv', 'ros', 'gl']",
    "autoExposure": "bool",
    "sensor": "bool",
    "sensorAmount": "SceneDescriptionSensorAmount",
    "sensorBaseline": "float",
}, total=False)


class SceneDescription(_SceneDescriptionNeeds, _SceneDescriptionMay):
    pass


SceneObjects: TypeAlias = Annotated["Sequence[SceneObject]", None]

SceneObject: TypeAlias = Annotated["ModelObject | BoxObject | PlaneObject | QuadObject | SphereObject | CylinderObject | ConeObject | TorusObject | MeshObject | LightObject | CameraObject | InputObject | ScatterObject | GroupObject", None]

_ModelObjectNeeds = TypedDict("_ModelObjectNeeds", {
    "type": "Literal['model']",
    "file": "SceneFile",
})
_ModelObjectMay = TypedDict("_ModelObjectMay", {
    "name": "str",
    "position": "SceneVector | SceneVectorKeys",
    "rotation": "SceneVector | SceneVectorKeys",
    "target": "SceneVector | SceneVectorKeys | str",
    "scale": "float | SceneVector | SceneScaleKeys",
    "move": "SceneVector | SceneVectorKeys",
    "turn": "SceneVector | SceneVectorKeys",
    "pose": "SceneRows",
    "visible": "bool | SceneSwitchKeys",
    "class": "str | None",
    "scene": "str | int",
    "entry": "str",
    "up": "Literal['y', '-y', 'z', 'stated']",
    "variant": "str | int | SceneChoiceKeys",
    "animation": "str | int | ScenePlaying | Sequence[ScenePlaying]",
    "time": "float | SceneNumberKeys",
    "joints": "Mapping[str, float | SceneNumberKeys]",
    "trajectory": "SceneFile",
    "set": "Mapping[str, SceneMaterialValue] | Sequence[str]",
    "nodes": "Mapping[str, SceneNodeEdit]",
    "hide": "Sequence[str]",
    "only": "Sequence[str]",
    "decals": "Sequence[SceneDecal]",
    "castShadow": "bool",
}, total=False)


class ModelObject(_ModelObjectNeeds, _ModelObjectMay):
    pass


SceneFile: TypeAlias = Annotated["str | PathLike[str] | bytes | bytearray | memoryview | NDArray[Any] | Mapping[str, object]", None]

SceneVector: TypeAlias = Annotated["Sequence[float] | NDArray[Any]", None]

_SceneVectorKeysNeeds = TypedDict("_SceneVectorKeysNeeds", {
    "keys": "Sequence[Sequence[float | SceneVector | SceneEase]]",
})
_SceneVectorKeysMay = TypedDict("_SceneVectorKeysMay", {
    "ease": "SceneEase",
    "loop": "bool | Literal['mirror']",
}, total=False)


class SceneVectorKeys(_SceneVectorKeysNeeds, _SceneVectorKeysMay):
    pass


SceneEase: TypeAlias = Annotated["Literal['smooth', 'linear', 'step', 'ease', 'ease-in', 'ease-out', 'ease-in-out', 'sine-in', 'sine-out', 'sine-in-out', 'quad-in', 'quad-out', 'quad-in-out', 'cubic-in', 'cubic-out', 'cubic-in-out', 'quart-in', 'quart-out', 'quart-in-out', 'expo-in', 'expo-out', 'expo-in-out', 'circ-in', 'circ-out', 'circ-in-out', 'back-in', 'back-out', 'back-in-out', 'elastic-in', 'elastic-out', 'elastic-in-out', 'bounce-in', 'bounce-out', 'bounce-in-out'] | Sequence[float] | NDArray[Any]", None]

_SceneScaleKeysNeeds = TypedDict("_SceneScaleKeysNeeds", {
    "keys": "Sequence[Sequence[float | float | SceneVector | SceneEase]]",
})
_SceneScaleKeysMay = TypedDict("_SceneScaleKeysMay", {
    "ease": "SceneEase",
    "loop": "bool | Literal['mirror']",
}, total=False)


class SceneScaleKeys(_SceneScaleKeysNeeds, _SceneScaleKeysMay):
    pass


SceneRows: TypeAlias = Annotated["ArrayLike", None]

_SceneSwitchKeysNeeds = TypedDict("_SceneSwitchKeysNeeds", {
    "keys": "Sequence[Sequence[float | bool | SceneEase]]",
})
_SceneSwitchKeysMay = TypedDict("_SceneSwitchKeysMay", {
    "ease": "SceneEase",
    "loop": "bool | Literal['mirror']",
}, total=False)


class SceneSwitchKeys(_SceneSwitchKeysNeeds, _SceneSwitchKeysMay):
    pass


_SceneChoiceKeysNeeds = TypedDict("_SceneChoiceKeysNeeds", {
    "keys": "Sequence[Sequence[float | str | int | SceneEase]]",
})
_SceneChoiceKeysMay = TypedDict("_SceneChoiceKeysMay", {
    "ease": "SceneEase",
    "loop": "bool | Literal['mirror']",
}, total=False)


class SceneChoiceKeys(_SceneChoiceKeysNeeds, _SceneChoiceKeysMay):
    pass


_ScenePlayingNeeds = TypedDict("_ScenePlayingNeeds", {
    "name": "str | int",
})
_ScenePlayingMay = TypedDict("_ScenePlayingMay", {
    "start": "float",
    "from": "float",
    "speed": "float",
    "loop": "bool",
    "fade": "float",
}, total=False)


class ScenePlaying(_ScenePlayingNeeds, _ScenePlayingMay):
    pass


_SceneNumberKeysNeeds = TypedDict("_SceneNumberKeysNeeds", {
    "keys": "Sequence[Sequence[float | SceneEase]]",
})
_SceneNumberKeysMay = TypedDict("_SceneNumberKeysMay", {
    "ease": "SceneEase",
    "loop": "bool | Literal['mirror']",
}, total=False)


class SceneNumberKeys(_SceneNumberKeysNeeds, _SceneNumberKeysMay):
    pass


SceneMaterialValue: TypeAlias = Annotated["str | float | bool | Sequence[float] | NDArray[Any] | SceneFile | SceneValueKeys | ScenePlacedTexture", None]

_SceneValueKeysNeeds = TypedDict("_SceneValueKeysNeeds", {
    "keys": "Sequence[Sequence[float | str | float | bool | Sequence[float] | NDArray[Any] | SceneEase]]",
})
_SceneValueKeysMay = TypedDict("_SceneValueKeysMay", {
    "ease": "SceneEase",
    "loop": "bool | Literal['mirror']",
}, total=False)


class SceneValueKeys(_SceneValueKeysNeeds, _SceneValueKeysMay):
    pass


_ScenePlacedTextureNeeds = TypedDict("_ScenePlacedTextureNeeds", {
    "file": "SceneFile",
})
_ScenePlacedTextureMay = TypedDict("_ScenePlacedTextureMay", {
    "tiling": "float | Sequence[float] | NDArray[Any]",
    "offset": "Sequence[float] | NDArray[Any]",
    "size": "float",
    "rotation": "float",
    "uv": "int",
    "wrap": "Literal['repeat', 'clamp', 'mirror']",
    "filter": "Literal['linear', 'nearest']",
}, total=False)


class ScenePlacedTexture(_ScenePlacedTextureNeeds, _ScenePlacedTextureMay):
    pass


SceneNodeEdit = TypedDict("SceneNodeEdit", {
    "position": "SceneVector | SceneVectorKeys",
    "rotation": "SceneVector | SceneVectorKeys",
    "target": "SceneVector | SceneVectorKeys | str",
    "scale": "float | SceneVector | SceneScaleKeys",
    "move": "SceneVector | SceneVectorKeys",
    "turn": "SceneVector | SceneVectorKeys",
    "pose": "SceneRows",
    "visible": "bool | SceneSwitchKeys",
    "morphs": "Sequence[float] | NDArray[Any] | SceneNumbersKeys | Mapping[str, float | SceneNumberKeys]",
    "material": "SceneMaterial",
    "castShadow": "bool",
}, total=False)

_SceneNumbersKeysNeeds = TypedDict("_SceneNumbersKeysNeeds", {
    "keys": "Sequence[Sequence[float | Sequence[float] | NDArray[Any] | SceneEase]]",
})
_SceneNumbersKeysMay = TypedDict("_SceneNumbersKeysMay", {
    "ease": "SceneEase",
    "loop": "bool | Literal['mirror']",
}, total=False)


class SceneNumbersKeys(_SceneNumbersKeysNeeds, _SceneNumbersKeysMay):
    pass


SceneMaterial: TypeAlias = Annotated["SceneFile | Mapping[str, SceneMaterialValue]", None]

_SceneDecalNeeds = TypedDict("_SceneDecalNeeds", {
    "file": "SceneFile",
})
_SceneDecalMay = TypedDict("_SceneDecalMay", {
    "on": "str",
    "from": "Literal['front', 'back', 'left', 'right', 'top', 'bottom'] | SceneVector",
    "at": "SceneVector",
    "size": "float",
    "rotation": "float",
    "material": "Mapping[str, SceneMaterialValue]",
}, total=False)


class SceneDecal(_SceneDecalNeeds, _SceneDecalMay):
    pass


_BoxObjectNeeds = TypedDict("_BoxObjectNeeds", {
    "type": "Literal['box']",
})
_BoxObjectMay = TypedDict("_BoxObjectMay", {
    "name": "str",
    "position": "SceneVector | SceneVectorKeys",
    "rotation": "SceneVector | SceneVectorKeys",
    "target": "SceneVector | SceneVectorKeys | str",
    "scale": "float | SceneVector | SceneScaleKeys",
    "move": "SceneVector | SceneVectorKeys",
    "turn": "SceneVector | SceneVectorKeys",
    "pose": "SceneRows",
    "visible": "bool | SceneSwitchKeys",
    "class": "str",
    "shader": "Literal['Standard', 'Unlit']",
    "material": "SceneMaterial",
    "instances": "SceneInstances",
    "decals": "Sequence[SceneDecal]",
    "castShadow": "bool",
    "width": "float",
    "height": "float",
    "depth": "float",
}, total=False)


class BoxObject(_BoxObjectNeeds, _BoxObjectMay):
    pass


SceneInstances = TypedDict("SceneInstances", {
    "positions": "SceneNumbers",
    "rotations": "SceneNumbers",
    "scales": "SceneNumbers",
    "poses": "SceneNumbers",
    "colors": "SceneNumbers",
}, total=False)

SceneNumbers: TypeAlias = Annotated["str | PathLike[str] | ArrayLike", None]

_PlaneObjectNeeds = TypedDict("_PlaneObjectNeeds", {
    "type": "Literal['plane']",
})
_PlaneObjectMay = TypedDict("_PlaneObjectMay", {
    "name": "str",
    "position": "SceneVector | SceneVectorKeys",
    "rotation": "SceneVector | SceneVectorKeys",
    "target": "SceneVector | SceneVectorKeys | str",
    "scale": "float | SceneVector | SceneScaleKeys",
    "move": "SceneVector | SceneVectorKeys",
    "turn": "SceneVector | SceneVectorKeys",
    "pose": "SceneRows",
    "visible": "bool | SceneSwitchKeys",
    "class": "str",
    "shader": "Literal['Standard', 'Unlit']",
    "material": "SceneMaterial",
    "instances": "SceneInstances",
    "decals": "Sequence[SceneDecal]",
    "castShadow": "bool",
    "width": "float",
    "depth": "float",
}, total=False)


class PlaneObject(_PlaneObjectNeeds, _PlaneObjectMay):
    pass


_QuadObjectNeeds = TypedDict("_QuadObjectNeeds", {
    "type": "Literal['quad']",
})
_QuadObjectMay = TypedDict("_QuadObjectMay", {
    "name": "str",
    "position": "SceneVector | SceneVectorKeys",
    "rotation": "SceneVector | SceneVectorKeys",
    "target": "SceneVector | SceneVectorKeys | str",
    "scale": "float | SceneVector | SceneScaleKeys",
    "move": "SceneVector | SceneVectorKeys",
    "turn": "SceneVector | SceneVectorKeys",
    "pose": "SceneRows",
    "visible": "bool | SceneSwitchKeys",
    "class": "str",
    "shader": "Literal['Standard', 'Unlit']",
    "material": "SceneMaterial",
    "instances": "SceneInstances",
    "decals": "Sequence[SceneDecal]",
    "castShadow": "bool",
    "width": "float",
    "height": "float",
}, total=False)


class QuadObject(_QuadObjectNeeds, _QuadObjectMay):
    pass


_SphereObjectNeeds = TypedDict("_SphereObjectNeeds", {
    "type": "Literal['sphere']",
})
_SphereObjectMay = TypedDict("_SphereObjectMay", {
    "name": "str",
    "position": "SceneVector | SceneVectorKeys",
    "rotation": "SceneVector | SceneVectorKeys",
    "target": "SceneVector | SceneVectorKeys | str",
    "scale": "float | SceneVector | SceneScaleKeys",
    "move": "SceneVector | SceneVectorKeys",
    "turn": "SceneVector | SceneVectorKeys",
    "pose": "SceneRows",
    "visible": "bool | SceneSwitchKeys",
    "class": "str",
    "shader": "Literal['Standard', 'Unlit']",
    "material": "SceneMaterial",
    "instances": "SceneInstances",
    "decals": "Sequence[SceneDecal]",
    "castShadow": "bool",
    "radius": "float",
    "segments": "int",
}, total=False)


class SphereObject(_SphereObjectNeeds, _SphereObjectMay):
    pass


_CylinderObjectNeeds = TypedDict("_CylinderObjectNeeds", {
    "type": "Literal['cylinder']",
})
_CylinderObjectMay = TypedDict("_CylinderObjectMay", {
    "name": "str",
    "position": "SceneVector | SceneVectorKeys",
    "rotation": "SceneVector | SceneVectorKeys",
    "target": "SceneVector | SceneVectorKeys | str",
    "scale": "float | SceneVector | SceneScaleKeys",
    "move": "SceneVector | SceneVectorKeys",
    "turn": "SceneVector | SceneVectorKeys",
    "pose": "SceneRows",
    "visible": "bool | SceneSwitchKeys",
    "class": "str",
    "shader": "Literal['Standard', 'Unlit']",
    "material": "SceneMaterial",
    "instances": "SceneInstances",
    "decals": "Sequence[SceneDecal]",
    "castShadow": "bool",
    "radius": "float",
    "segments": "int",
    "height": "float",
}, total=False)


class CylinderObject(_CylinderObjectNeeds, _CylinderObjectMay):
    pass


_ConeObjectNeeds = TypedDict("_ConeObjectNeeds", {
    "type": "Literal['cone']",
})
_ConeObjectMay = TypedDict("_ConeObjectMay", {
    "name": "str",
    "position": "SceneVector | SceneVectorKeys",
    "rotation": "SceneVector | SceneVectorKeys",
    "target": "SceneVector | SceneVectorKeys | str",
    "scale": "float | SceneVector | SceneScaleKeys",
    "move": "SceneVector | SceneVectorKeys",
    "turn": "SceneVector | SceneVectorKeys",
    "pose": "SceneRows",
    "visible": "bool | SceneSwitchKeys",
    "class": "str",
    "shader": "Literal['Standard', 'Unlit']",
    "material": "SceneMaterial",
    "instances": "SceneInstances",
    "decals": "Sequence[SceneDecal]",
    "castShadow": "bool",
    "radius": "float",
    "segments": "int",
    "height": "float",
}, total=False)


class ConeObject(_ConeObjectNeeds, _ConeObjectMay):
    pass


_TorusObjectNeeds = TypedDict("_TorusObjectNeeds", {
    "type": "Literal['torus']",
})
_TorusObjectMay = TypedDict("_TorusObjectMay", {
    "name": "str",
    "position": "SceneVector | SceneVectorKeys",
    "rotation": "SceneVector | SceneVectorKeys",
    "target": "SceneVector | SceneVectorKeys | str",
    "scale": "float | SceneVector | SceneScaleKeys",
    "move": "SceneVector | SceneVectorKeys",
    "turn": "SceneVector | SceneVectorKeys",
    "pose": "SceneRows",
    "visible": "bool | SceneSwitchKeys",
    "class": "str",
    "shader": "Literal['Standard', 'Unlit']",
    "material": "SceneMaterial",
    "instances": "SceneInstances",
    "decals": "Sequence[SceneDecal]",
    "castShadow": "bool",
    "radius": "float",
    "segments": "int",
    "tube": "float",
}, total=False)


class TorusObject(_TorusObjectNeeds, _TorusObjectMay):
    pass


_MeshObjectNeeds = TypedDict("_MeshObjectNeeds", {
    "type": "Literal['mesh']",
    "positions": "SceneNumbers",
})
_MeshObjectMay = TypedDict("_MeshObjectMay", {
    "name": "str",
    "position": "SceneVector | SceneVectorKeys",
    "rotation": "SceneVector | SceneVectorKeys",
    "target": "SceneVector | SceneVectorKeys | str",
    "scale": "float | SceneVector | SceneScaleKeys",
    "move": "SceneVector | SceneVectorKeys",
    "turn": "SceneVector | SceneVectorKeys",
    "pose": "SceneRows",
    "visible": "bool | SceneSwitchKeys",
    "class": "str",
    "shader": "Literal['Standard', 'Unlit']",
    "material": "SceneMaterial",
    "instances": "SceneInstances",
    "decals": "Sequence[SceneDecal]",
    "castShadow": "bool",
    "indices": "SceneNumbers",
    "normals": "SceneNumbers",
    "tangents": "SceneNumbers",
    "uvs": "SceneNumbers",
    "uvs1": "SceneNumbers",
    "colors": "SceneNumbers",
    "topology": "Literal['triangles', 'lines', 'points']",
    "smooth": "bool",
    "targets": "Sequence[SceneNumbers]",
    "morphs": "Sequence[float] | NDArray[Any] | SceneNumbersKeys | Mapping[str, float | SceneNumberKeys]",
}, total=False)


class MeshObject(_MeshObjectNeeds, _MeshObjectMay):
    pass


_LightObjectNeeds = TypedDict("_LightObjectNeeds", {
    "type": "Literal['light']",
    "kind": "Literal['directional', 'point', 'spot', 'area']",
})
_LightObjectMay = TypedDict("_LightObjectMay", {
    "name": "str",
    "position": "SceneVector | SceneVectorKeys",
    "rotation": "SceneVector | SceneVectorKeys",
    "target": "SceneVector | SceneVectorKeys | str",
    "scale": "float | SceneVector | SceneScaleKeys",
    "move": "SceneVector | SceneVectorKeys",
    "turn": "SceneVector | SceneVectorKeys",
    "pose": "SceneRows",
    "visible": "bool | SceneSwitchKeys",
    "color": "str | Sequence[float] | NDArray[Any] | SceneColorKeys",
    "intensity": "float | SceneAmountKeys",
    "size": "float | SceneAmountKeys",
    "width": "float | SceneLengthKeys",
    "height": "float | SceneLengthKeys",
    "range": "float | SceneLengthKeys",
    "innerAngle": "float | SceneAngleKeys",
    "outerAngle": "float | SceneAngleKeys",
    "shadow": "bool | SceneShadow",
}, total=False)


class LightObject(_LightObjectNeeds, _LightObjectMay):
    pass


_SceneColorKeysNeeds = TypedDict("_SceneColorKeysNeeds", {
    "keys": "Sequence[Sequence[float | str | Sequence[float] | NDArray[Any] | SceneEase]]",
})
_SceneColorKeysMay = TypedDict("_SceneColorKeysMay", {
    "ease": "SceneEase",
    "loop": "bool | Literal['mirror']",
}, total=False)


class SceneColorKeys(_SceneColorKeysNeeds, _SceneColorKeysMay):
    pass


_SceneAmountKeysNeeds = TypedDict("_SceneAmountKeysNeeds", {
    "keys": "Sequence[Sequence[float | SceneEase]]",
})
_SceneAmountKeysMay = TypedDict("_SceneAmountKeysMay", {
    "ease": "SceneEase",
    "loop": "bool | Literal['mirror']",
}, total=False)


class SceneAmountKeys(_SceneAmountKeysNeeds, _SceneAmountKeysMay):
    pass


_SceneLengthKeysNeeds = TypedDict("_SceneLengthKeysNeeds", {
    "keys": "Sequence[Sequence[float | SceneEase]]",
})
_SceneLengthKeysMay = TypedDict("_SceneLengthKeysMay", {
    "ease": "SceneEase",
    "loop": "bool | Literal['mirror']",
}, total=False)


class SceneLengthKeys(_SceneLengthKeysNeeds, _SceneLengthKeysMay):
    pass


_SceneAngleKeysNeeds = TypedDict("_SceneAngleKeysNeeds", {
    "keys": "Sequence[Sequence[float | SceneEase]]",
})
_SceneAngleKeysMay = TypedDict("_SceneAngleKeysMay", {
    "ease": "SceneEase",
    "loop": "bool | Literal['mirror']",
}, total=False)


class SceneAngleKeys(_SceneAngleKeysNeeds, _SceneAngleKeysMay):
    pass


SceneShadow = TypedDict("SceneShadow", {
    "softness": "float",
    "resolution": "int",
}, total=False)

_CameraObjectNeeds = TypedDict("_CameraObjectNeeds", {
    "type": "Literal['camera']",
})
_CameraObjectMay = TypedDict("_CameraObjectMay", {
    "name": "str",
    "position": "SceneVector | SceneVectorKeys",
    "rotation": "SceneVector | SceneVectorKeys",
    "target": "SceneVector | SceneVectorKeys | str",
    "scale": "float | SceneVector | SceneScaleKeys",
    "move": "SceneVector | SceneVectorKeys",
    "turn": "SceneVector | SceneVectorKeys",
    "pose": "SceneRows",
    "visible": "bool | SceneSwitchKeys",
    "fov": "float | SceneFovKeys",
    "height": "float | SceneLengthKeys",
    "near": "float | SceneLengthKeys",
    "far": "float | SceneLengthKeys",
    "K": "SceneRows",
    "R": "SceneRows",
    "t": "SceneRows",
    "dist": "SceneRows",
    "projection": "Literal['pinhole', 'fisheye', 'equirectangular']",
}, total=False)


class CameraObject(_CameraObjectNeeds, _CameraObjectMay):
    pass


_SceneFovKeysNeeds = TypedDict("_SceneFovKeysNeeds", {
    "keys": "Sequence[Sequence[float | SceneEase]]",
})
_SceneFovKeysMay = TypedDict("_SceneFovKeysMay", {
    "ease": "SceneEase",
    "loop": "bool | Literal['mirror']",
}, total=False)


class SceneFovKeys(_SceneFovKeysNeeds, _SceneFovKeysMay):
    pass


_InputObjectNeeds = TypedDict("_InputObjectNeeds", {
    "type": "Literal['input']",
})
_InputObjectMay = TypedDict("_InputObjectMay", {
    "position": "SceneVector | SceneVectorKeys",
    "rotation": "SceneVector | SceneVectorKeys",
    "target": "SceneVector | SceneVectorKeys | str",
    "scale": "float | SceneVector | SceneScaleKeys",
    "move": "SceneVector | SceneVectorKeys",
    "turn": "SceneVector | SceneVectorKeys",
    "pose": "SceneRows",
    "visible": "bool | SceneSwitchKeys",
    "fit": "float",
    "variant": "str | int | SceneChoiceKeys",
}, total=False)


class InputObject(_InputObjectNeeds, _InputObjectMay):
    pass


_ScatterObjectNeeds = TypedDict("_ScatterObjectNeeds", {
    "type": "Literal['scatter']",
    "from": "str | Sequence[str]",
})
_ScatterObjectMay = TypedDict("_ScatterObjectMay", {
    "name": "str",
    "position": "SceneVector",
    "rotation": "SceneVector",
    "count": "int | Sequence[int]",
    "repeats": "int",
    "size": "float | Sequence[float] | NDArray[Any] | Literal['own']",
    "up": "Literal['y', '-y', 'z']",
    "orientation": "Literal['any', 'upright']",
    "material": "ScatterMaterial",
    "classFrom": "Literal['file', 'folder']",
    "distractors": "ScatterDistractors",
    "area": "float | Sequence[float] | NDArray[Any]",
    "height": "float",
    "floor": "Literal['shown', 'hidden', 'none']",
    "floorMaterial": "ScatterFloorMaterial",
    "lights": "ScatterLights",
    "camera": "ScatterCamera",
    "motion": "ScatterMotion",
}, total=False)


class ScatterObject(_ScatterObjectNeeds, _ScatterObjectMay):
    pass


_GroupObjectNeeds = TypedDict("_GroupObjectNeeds", {
    "type": "Literal['group']",
})
_GroupObjectMay = TypedDict("_GroupObjectMay", {
    "name": "str",
    "position": "SceneVector | SceneVectorKeys",
    "rotation": "SceneVector | SceneVectorKeys",
    "target": "SceneVector | SceneVectorKeys | str",
    "scale": "float | SceneVector | SceneScaleKeys",
    "move": "SceneVector | SceneVectorKeys",
    "turn": "SceneVector | SceneVectorKeys",
    "pose": "SceneRows",
    "visible": "bool | SceneSwitchKeys",
    "objects": "SceneObjects",
}, total=False)


class GroupObject(_GroupObjectNeeds, _GroupObjectMay):
    pass


SceneCuts: TypeAlias = Annotated["Sequence[Sequence[float | str | int | SceneCut]]", None]

SceneCut = TypedDict("SceneCut", {
    "fade": "float",
    "through": "str | Sequence[float] | NDArray[Any]",
    "variant": "str | int",
    "set": "Mapping[str, SceneMaterialValue] | Sequence[str]",
    "nodes": "Mapping[str, SceneNodeEdit]",
    "hide": "Sequence[str]",
    "only": "Sequence[str]",
    "objects": "SceneObjects",
    "settings": "Mapping[str, object]",
    "target": "Sequence[float] | NDArray[Any] | str",
    "fov": "float",
    "azimuth": "float",
    "elevation": "float",
    "margin": "float",
    "orthographic": "bool",
    "camera": "str | int",
    "background": "SceneFile | str | Sequence[float] | NDArray[Any] | SceneValueKeys",
    "tonemap": "str",
    "exposure": "float | SceneValueKeys",
    "engine": "str",
    "move": "Literal['orbit', 'push-in', 'pull-back', 'crane', 'reveal', 'fly', 'hold']",
    "moveAmount": "float",
    "moveSpan": "Sequence[float] | NDArray[Any]",
    "frameArea": "Sequence[float] | NDArray[Any]",
    "randomJoints": "bool",
    "linkObjects": "bool",
    "callout": "Sequence[str] | str",
    "dimensions": "bool | Literal['mm', 'cm', 'm', 'in', 'ft']",
    "modelUnit": "Literal['mm', 'cm', 'm', 'in', 'ft']",
    "explode": "float | SceneValueKeys",
    "section": "Literal['x', 'y', 'z', 'front', 'back', 'left', 'right', 'top', 'bottom'] | Sequence[float] | NDArray[Any]",
    "sectionAt": "float | SceneValueKeys",
    "sectionColor": "str",
    "supersample": "int",
    "fStop": "float | SceneValueKeys",
    "focus": "float | str | SceneValueKeys",
    "env": "Literal['studio', 'bright', 'soft', 'dramatic', 'jewellery', 'none'] | SceneFile",
    "envRotation": "float | SceneValueKeys",
    "envFollow": "bool",
    "envGround": "bool | float",
    "envIntensity": "float | SceneValueKeys",
    "envBlur": "float | SceneValueKeys",
    "occlusion": "bool",
    "shadow": "bool",
    "shadowStrength": "float",
    "shadowSoftness": "float",
    "reflection": "bool | float",
    "bloom": "bool | float | SceneValueKeys",
    "edges": "bool | float | SceneValueKeys",
    "intrinsics": "Sequence[float] | NDArray[Any]",
    "mount": "str",
    "mountAxes": "Literal['opencv', 'ros', 'gl']",
    "autoExposure": "bool",
    "sensor": "bool",
    "sensorAmount": "SceneCutSensorAmount",
    "sensorBaseline": "float",
}, total=False)

SceneOverlay: TypeAlias = Annotated["SceneTextOverlay | SceneImageOverlay | SceneRectangleOverlay | SceneEllipseOverlay | SceneLineOverlay | SceneCalloutOverlay", None]

_SceneTextOverlayNeeds = TypedDict("_SceneTextOverlayNeeds", {
    "type": "Literal['text']",
    "text": "str",
})
_SceneTextOverlayMay = TypedDict("_SceneTextOverlayMay", {
    "anchor": "Literal['top-left', 'top', 'top-right', 'left', 'center', 'right', 'bottom-left', 'bottom', 'bottom-right']",
    "position": "Sequence[float] | NDArray[Any] | ScenePairKeys",
    "offset": "Sequence[float] | NDArray[Any] | ScenePairKeys",
    "rotation": "float | SceneNumberKeys",
    "scale": "float | SceneZoomKeys",
    "opacity": "float | SceneOpacityKeys",
    "start": "float",
    "end": "float",
    "fade": "float",
    "font": "SceneFile | Sequence[SceneFile]",
    "size": "float",
    "weight": "float",
    "color": "str | Sequence[float] | NDArray[Any] | SceneColorKeys",
    "background": "str | Sequence[float] | NDArray[Any] | SceneColorKeys",
    "width": "float",
    "align": "Literal['left', 'center', 'right']",
    "lineHeight": "float",
    "letterSpacing": "float",
}, total=False)


class SceneTextOverlay(_SceneTextOverlayNeeds, _SceneTextOverlayMay):
    pass


_ScenePairKeysNeeds = TypedDict("_ScenePairKeysNeeds", {
    "keys": "Sequence[Sequence[float | Sequence[float] | NDArray[Any] | SceneEase]]",
})
_ScenePairKeysMay = TypedDict("_ScenePairKeysMay", {
    "ease": "SceneEase",
    "loop": "bool | Literal['mirror']",
}, total=False)


class ScenePairKeys(_ScenePairKeysNeeds, _ScenePairKeysMay):
    pass


_SceneZoomKeysNeeds = TypedDict("_SceneZoomKeysNeeds", {
    "keys": "Sequence[Sequence[float | SceneEase]]",
})
_SceneZoomKeysMay = TypedDict("_SceneZoomKeysMay", {
    "ease": "SceneEase",
    "loop": "bool | Literal['mirror']",
}, total=False)


class SceneZoomKeys(_SceneZoomKeysNeeds, _SceneZoomKeysMay):
    pass


_SceneOpacityKeysNeeds = TypedDict("_SceneOpacityKeysNeeds", {
    "keys": "Sequence[Sequence[float | SceneEase]]",
})
_SceneOpacityKeysMay = TypedDict("_SceneOpacityKeysMay", {
    "ease": "SceneEase",
    "loop": "bool | Literal['mirror']",
}, total=False)


class SceneOpacityKeys(_SceneOpacityKeysNeeds, _SceneOpacityKeysMay):
    pass


_SceneImageOverlayNeeds = TypedDict("_SceneImageOverlayNeeds", {
    "type": "Literal['image']",
    "file": "SceneFile",
})
_SceneImageOverlayMay = TypedDict("_SceneImageOverlayMay", {
    "anchor": "Literal['top-left', 'top', 'top-right', 'left', 'center', 'right', 'bottom-left', 'bottom', 'bottom-right']",
    "position": "Sequence[float] | NDArray[Any] | ScenePairKeys",
    "offset": "Sequence[float] | NDArray[Any] | ScenePairKeys",
    "rotation": "float | SceneNumberKeys",
    "scale": "float | SceneZoomKeys",
    "opacity": "float | SceneOpacityKeys",
    "start": "float",
    "end": "float",
    "fade": "float",
    "size": "float | SceneFractionKeys",
    "width": "float | SceneFractionKeys",
    "height": "float | SceneFractionKeys",
}, total=False)


class SceneImageOverlay(_SceneImageOverlayNeeds, _SceneImageOverlayMay):
    pass


_SceneFractionKeysNeeds = TypedDict("_SceneFractionKeysNeeds", {
    "keys": "Sequence[Sequence[float | SceneEase]]",
})
_SceneFractionKeysMay = TypedDict("_SceneFractionKeysMay", {
    "ease": "SceneEase",
    "loop": "bool | Literal['mirror']",
}, total=False)


class SceneFractionKeys(_SceneFractionKeysNeeds, _SceneFractionKeysMay):
    pass


_SceneRectangleOverlayNeeds = TypedDict("_SceneRectangleOverlayNeeds", {
    "type": "Literal['rectangle']",
})
_SceneRectangleOverlayMay = TypedDict("_SceneRectangleOverlayMay", {
    "anchor": "Literal['top-left', 'top', 'top-right', 'left', 'center', 'right', 'bottom-left', 'bottom', 'bottom-right']",
    "position": "Sequence[float] | NDArray[Any] | ScenePairKeys",
    "offset": "Sequence[float] | NDArray[Any] | ScenePairKeys",
    "rotation": "float | SceneNumberKeys",
    "scale": "float | SceneZoomKeys",
    "opacity": "float | SceneOpacityKeys",
    "start": "float",
    "end": "float",
    "fade": "float",
    "size": "float | SceneFractionKeys",
    "width": "float | SceneFractionKeys",
    "height": "float | SceneFractionKeys",
    "color": "str | Sequence[float] | NDArray[Any] | SceneColorKeys",
    "stroke": "float",
    "radius": "float",
}, total=False)


class SceneRectangleOverlay(_SceneRectangleOverlayNeeds, _SceneRectangleOverlayMay):
    pass


_SceneEllipseOverlayNeeds = TypedDict("_SceneEllipseOverlayNeeds", {
    "type": "Literal['ellipse']",
})
_SceneEllipseOverlayMay = TypedDict("_SceneEllipseOverlayMay", {
    "anchor": "Literal['top-left', 'top', 'top-right', 'left', 'center', 'right', 'bottom-left', 'bottom', 'bottom-right']",
    "position": "Sequence[float] | NDArray[Any] | ScenePairKeys",
    "offset": "Sequence[float] | NDArray[Any] | ScenePairKeys",
    "rotation": "float | SceneNumberKeys",
    "scale": "float | SceneZoomKeys",
    "opacity": "float | SceneOpacityKeys",
    "start": "float",
    "end": "float",
    "fade": "float",
    "size": "float | SceneFractionKeys",
    "width": "float | SceneFractionKeys",
    "height": "float | SceneFractionKeys",
    "color": "str | Sequence[float] | NDArray[Any] | SceneColorKeys",
    "stroke": "float",
}, total=False)


class SceneEllipseOverlay(_SceneEllipseOverlayNeeds, _SceneEllipseOverlayMay):
    pass


_SceneLineOverlayNeeds = TypedDict("_SceneLineOverlayNeeds", {
    "type": "Literal['line']",
    "from": "Sequence[float] | NDArray[Any] | ScenePairKeys",
    "to": "Sequence[float] | NDArray[Any] | ScenePairKeys",
})
_SceneLineOverlayMay = TypedDict("_SceneLineOverlayMay", {
    "color": "str | Sequence[float] | NDArray[Any] | SceneColorKeys",
    "stroke": "float",
    "opacity": "float | SceneOpacityKeys",
    "start": "float",
    "end": "float",
    "fade": "float",
}, total=False)


class SceneLineOverlay(_SceneLineOverlayNeeds, _SceneLineOverlayMay):
    pass


_SceneCalloutOverlayNeeds = TypedDict("_SceneCalloutOverlayNeeds", {
    "type": "Literal['callout']",
    "node": "str",
})
_SceneCalloutOverlayMay = TypedDict("_SceneCalloutOverlayMay", {
    "text": "str",
    "offset": "Sequence[float] | NDArray[Any] | ScenePairKeys",
    "font": "SceneFile | Sequence[SceneFile]",
    "size": "float",
    "weight": "float",
    "color": "str | Sequence[float] | NDArray[Any] | SceneColorKeys",
    "background": "str | Sequence[float] | NDArray[Any] | SceneColorKeys",
    "opacity": "float | SceneOpacityKeys",
    "start": "float",
    "end": "float",
    "fade": "float",
}, total=False)


class SceneCalloutOverlay(_SceneCalloutOverlayNeeds, _SceneCalloutOverlayMay):
    pass


_SceneTrackNeeds = TypedDict("_SceneTrackNeeds", {
    "file": "SceneFile",
})
_SceneTrackMay = TypedDict("_SceneTrackMay", {
    "start": "float",
    "from": "float",
    "end": "float",
    "loop": "bool",
    "volume": "float",
    "fadeIn": "float",
    "fadeOut": "float",
}, total=False)


class SceneTrack(_SceneTrackNeeds, _SceneTrackMay):
    pass


SceneDescriptionSensorAmount = TypedDict("SceneDescriptionSensorAmount", {
    "noise": "float",
    "blur": "float",
    "whiteBalance": "float",
    "compression": "float",
    "depthNoise": "float",
    "depthSteps": "float",
    "depthHoles": "float",
}, total=False)

ScatterMaterial = TypedDict("ScatterMaterial", {
    "color": "str | Sequence[str] | ScatterMaterialColor",
    "roughness": "float | Sequence[float] | NDArray[Any]",
    "metallic": "float | Sequence[float] | NDArray[Any]",
    "textures": "str | Sequence[str]",
    "tiling": "float | Sequence[float] | NDArray[Any]",
    "chance": "float",
}, total=False)

_ScatterDistractorsNeeds = TypedDict("_ScatterDistractorsNeeds", {
    "from": "str | Sequence[str]",
})
_ScatterDistractorsMay = TypedDict("_ScatterDistractorsMay", {
    "count": "int | Sequence[int]",
    "repeats": "int",
    "size": "float | Sequence[float] | NDArray[Any] | Literal['own']",
    "up": "Literal['y', '-y', 'z']",
    "orientation": "Literal['any', 'upright']",
    "material": "ScatterDistractorsMaterial",
}, total=False)


class ScatterDistractors(_ScatterDistractorsNeeds, _ScatterDistractorsMay):
    pass


ScatterFloorMaterial = TypedDict("ScatterFloorMaterial", {
    "color": "str | Sequence[str] | ScatterFloorMaterialColor",
    "roughness": "float | Sequence[float] | NDArray[Any]",
    "metallic": "float | Sequence[float] | NDArray[Any]",
    "textures": "str | Sequence[str]",
    "tiling": "float | Sequence[float] | NDArray[Any]",
    "chance": "float",
}, total=False)

ScatterLights = TypedDict("ScatterLights", {
    "count": "int | Sequence[int]",
    "kind": "Literal['directional', 'point', 'spot']",
    "azimuth": "float | Sequence[float] | NDArray[Any]",
    "elevation": "float | Sequence[float] | NDArray[Any]",
    "distance": "float | Sequence[float] | NDArray[Any]",
    "intensity": "float | Sequence[float] | NDArray[Any]",
    "size": "float | Sequence[float] | NDArray[Any]",
    "color": "str | Sequence[str] | ScatterLightsColor",
}, total=False)

ScatterCamera = TypedDict("ScatterCamera", {
    "azimuth": "float | Sequence[float] | NDArray[Any]",
    "elevation": "float | Sequence[float] | NDArray[Any]",
    "distance": "float | Sequence[float] | NDArray[Any]",
    "fov": "float | Sequence[float] | NDArray[Any]",
    "roll": "float | Sequence[float] | NDArray[Any]",
    "orbit": "float | Sequence[float] | NDArray[Any]",
    "jitter": "float",
}, total=False)

_ScatterMotionNeeds = TypedDict("_ScatterMotionNeeds", {
    "type": "Literal['fall', 'throw', 'rest']",
})
_ScatterMotionMay = TypedDict("_ScatterMotionMay", {
    "seconds": "float",
    "height": "float | Sequence[float] | NDArray[Any]",
    "speed": "float | Sequence[float] | NDArray[Any]",
    "spin": "float | Sequence[float] | NDArray[Any]",
    "bounce": "float | Sequence[float] | NDArray[Any]",
    "gravity": "float",
}, total=False)


class ScatterMotion(_ScatterMotionNeeds, _ScatterMotionMay):
    pass


SceneCutSensorAmount = TypedDict("SceneCutSensorAmount", {
    "noise": "float",
    "blur": "float",
    "whiteBalance": "float",
    "compression": "float",
    "depthNoise": "float",
    "depthSteps": "float",
    "depthHoles": "float",
}, total=False)

ScatterMaterialColor = TypedDict("ScatterMaterialColor", {
    "hue": "float | Sequence[float] | NDArray[Any]",
    "saturation": "float | Sequence[float] | NDArray[Any]",
    "value": "float | Sequence[float] | NDArray[Any]",
}, total=False)

ScatterDistractorsMaterial = TypedDict("ScatterDistractorsMaterial", {
    "color": "str | Sequence[str] | ScatterDistractorsMaterialColor",
    "roughness": "float | Sequence[float] | NDArray[Any]",
    "metallic": "float | Sequence[float] | NDArray[Any]",
    "textures": "str | Sequence[str]",
    "tiling": "float | Sequence[float] | NDArray[Any]",
    "chance": "float",
}, total=False)

ScatterFloorMaterialColor = TypedDict("ScatterFloorMaterialColor", {
    "hue": "float | Sequence[float] | NDArray[Any]",
    "saturation": "float | Sequence[float] | NDArray[Any]",
    "value": "float | Sequence[float] | NDArray[Any]",
}, total=False)

ScatterLightsColor = TypedDict("ScatterLightsColor", {
    "hue": "float | Sequence[float] | NDArray[Any]",
    "saturation": "float | Sequence[float] | NDArray[Any]",
    "value": "float | Sequence[float] | NDArray[Any]",
}, total=False)

ScatterDistractorsMaterialColor = TypedDict("ScatterDistractorsMaterialColor", {
    "hue": "float | Sequence[float] | NDArray[Any]",
    "saturation": "float | Sequence[float] | NDArray[Any]",
    "value": "float | Sequence[float] | NDArray[Any]",
}, total=False)
