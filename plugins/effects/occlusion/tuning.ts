// The bake's constants. The host's steps import them, and the device's get each number as a macro.

// Rays, in voxels

/** A ray starts this far above its patch. */
export const LIFT = 0.5;
/** A facet that is no higher than this above a patch is the patch's own surface. */
export const SKIN = 0.05;
/** How far a facet reaches along each axis: just to the next, so that small things are no thicker than they are. */
export const TIGHT_REACH = 0.52;
/** The same for a wall, which must not leak, though the wall that it meets may be a whole voxel from its last facet. */
export const SEALING_REACH = 1;
/** The two sides of a face are at one distance, and the one that faces the ray must win. */
export const BEHIND = 0.1;
export const NUDGE = 1e-4;

// Neighbours

/** Patches whose normals have a greater cosine, and that are nearer to each other's plane in cells, are one surface. */
export const ALIKE = 0.75;
export const SAME_PLANE = 0.7;
/** A surface is broad where it runs on for this many patches along both axes, with cosines of at least `FLAT`. */
export const BROAD = 6;
export const FLAT = 0.9;
/** How many patches each way a wide average reaches. */
export const WIDE = 3;

// Samples

/** A patch is buried if no more than this part of its rays meets the sky or a front. */
export const BURIED = 0.6;
/** The clearance of a patch that meets nothing. */
export const OPEN_CLEARANCE = 16;
/** Puts variants that are far apart within a piece on neighbouring tiles of patches. */
export const BAYER = [0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5];

// Bounces

/** Each round is one bounce or more, since a patch passes its new light on at once. */
export const MOST_ROUNDS = 48;
/** It has settled when a round adds less than this part of all that has bounced. */
export const SETTLED = 0.002;
export const MOST_GAIN = 10;

// Effort

/** A patch takes samples until their noise is this part of its light. */
export const WANTED_NOISE = 0.15;
export const MOST_SAMPLES = 16;
/** Light that is dimmer than this part of the sky's is not worth more samples. */
export const DIM = 0.002;
/** A room whose faces point outwards seems buried. It is brighter than this, and the inside of a solid is not. */
export const DIM_IF_BURIED = 0.01;
/** A patch is indoors if it is lit, sees less than this part of the sky, and has this many cells of room before it. */
export const INDOOR_SKY = 0.1;
export const INDOOR_CLEARANCE = 10;
/** In a room, each patch indoors pays for this many further samples. */
export const SAMPLES_INDOORS = 10;
/** The parts of the patches that are indoors: at most in a hollow product, and at least in a room. */
export const PRODUCT_SHARE = 0.16;
export const ROOM_SHARE = 0.24;
/** Bounds the time and the memory that further samples take. */
export const MOST_FURTHER_SAMPLES = 300_000;

// Denoising

/** Each pass steps 2 to this power patches. Short steps come again at the end, to wipe out the seams of long ones. */
export const LEVELS = [0, 1, 2, 3, 1, 0];
/**
 * A neighbour that differs by this many standard deviations of one sample differs for a reason. In a room a blotch shows
 * more than a blurred shadow does.
 */
export const TOLERANCE = 0.6;
export const ROOM_TOLERANCE = 1;
/** What is left of the variance after each level. */
export const FALL = 0.5;
/** No step is longer than this part of the room before a patch, since light changes faster beside other things. */
export const LONGEST_STEP = 0.2;
export const LONGEST_ROOM_STEP = 0.5;
/** A variance below this part of the squared brightness does not show. */
export const QUIET = 1e-5;
/** Patches whose normals have a lesser cosine share nothing. */
export const SHARING = 0.8;

// Walls

/** A patch that is this many times as bright as one behind a wall would be seen to leak. */
export const LEAK = 3;
/** With fewer cells of room before it a patch is in a crevice, whose dark must not spread. */
export const LEAST_CLEARANCE = 3;

// The field

/** What a patch counts for in the texels just beyond its own, which a lookup may touch. */
export const FAINT_WEIGHT = 1e-4;
/** What a buried patch counts for, so that it does not darken one that shows beside it. */
export const BURIED_WEIGHT = 1e-6;

// Light

/** Rays for a whole turn cannot aim at its bright parts, so a patch needs this many samples. */
export const SAMPLES_FOR_TURN = 3;
/** A buried patch with less than this part of the sky's light is black. */
export const BLACK = 1e-3;
