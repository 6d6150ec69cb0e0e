// The build of gl-matrix that the core loads, so that no thread loads a second.
import type * as Typed from "gl-matrix";
import * as modules from "gl-matrix/esm/index.js";

export const { mat2d, mat3, mat4, quat, vec3, vec4 } = modules as unknown as typeof Typed;
