// Where everything lies in the solver's memory, in bytes. This folder is written in the subset
// that is both TypeScript and AssemblyScript, and is part of the kernel and of the reference.
//
// A field is four 32-bit lanes, one for each rope of a batch. A rope's address is its batch's plus
// four times its lane, so `rope + RADIUS` is one rope's radius and `batch + RADIUS` is all four.

export const FIELD = 16;
export const LANE = 4;

// A batch starts with a header.
/** An integer. 0 in an empty lane. */
export const SEGMENTS = 0;
/** An integer. */
export const MASK = 16;
export const RADIUS = 32;
export const FRICTION = 48;
export const RESTITUTION = 64;
export const DAMPING = 80;
export const DRAG = 96;
/** 1 / (E·A). */
export const COMPLIANCE = 112;
/** A trace of inverse mass that keeps a straight rope between two pins solvable. */
export const SOFTNESS = 128;
/** E·I / l³. */
export const BENDING = 144;
/** How far a load may get from the pinned `from` end. 0 for no limit. */
export const LEASH = 160;
/** One segment's mass. */
export const SEGMENT_MASS = 176;
/** The greatest squared speed after the last step. */
export const MOTION = 192;
/** Three fields. Positions are relative to this point, whose coordinates are whole numbers. */
export const ORIGIN = 208;
/** The speed of the fastest pin or grip. */
export const HAUL = 256;
/** Two fields of integers, one for each end: a group of colliders to pass through, or 0. */
export const IGNORED = 272;
export const HEADER = 320;

// Then comes one row for each particle, and for the segment that follows it.
/** Three fields, as are the next two. */
export const POSITION = 0;
export const VELOCITY = 48;
/** The position before the last step. */
export const PREVIOUS = 96;
/** 0 when pinned, and in the rows past a rope's end. */
export const INVERSE_MASS = 144;
/** `IMMOVABLE` where the inverse is 0. */
export const MASS = 160;
/** The unstretched length. 0 where there is no segment. */
export const REST = 176;
/** Tension over length in the last substep, in N/m. */
export const PULL = 192;
/** The mean tension over the last step. */
export const TENSION = 208;
/** 0, or 1 plus how far along the segment it touches a collider. */
export const TOUCH = 224;
export const ROW = 256;
export const IMMOVABLE = 1e18;
/** Sweeps look this many rows past the last segment. */
export const SPARE_ROWS = 3;
const MOST_ROWS = 256 + SPARE_ROWS;

// The world's own values.
/** Three fields, as is the next. */
export const GRAVITY = 64;
export const WIND = 112;
/** The tree of colliders that stay put, or 0. */
export const FIXED_TREE = 160;
/** A list of the other colliders' addresses, and its end. */
export const LOOSE_START = 164;
export const LOOSE_END = 168;
/** A 64-bit number: how long the step under way is. */
export const STEP_SECONDS = 56;

// What a batch needs only while it is stepped. One copy serves all, and stays in the cache.
/** Three fields each: the corners of the box that each rope can reach. */
export const REACH_MIN = 176;
export const REACH_MAX = 224;
/** The longest segment, squared. */
export const LONGEST = 272;
/** The greatest squared speed. */
export const FASTEST = 288;
/** An integer: how many colliders are near. */
export const NEAR_COUNT = 304;
/** A kilobyte for the kernel's own constants. */
export const CONSTANTS = 1024;
/** One field for each collider that is near: its address. */
export const NEAR = 2048;
export const MOST_NEAR = 512;

/** One row for each particle. */
export const WORK = NEAR + MOST_NEAR * FIELD;
/** Three fields: how far the particle is about to move in this substep. */
export const MOVE = 0;
export const WORK_ROW = 832;

/** One row for each particle, holding its contacts and those of the segment that follows it. */
export const CONTACTS = WORK + MOST_ROWS * WORK_ROW;
/** An integer. */
export const CONTACT_COUNT = 0;
/** An integer: 1 if a contact between the particles is moving along the segment. */
export const SLIDING = 16;
export const FIRST_CONTACT = 32;
/** Three fields. */
export const NORMAL = 0;
/** Where on the segment: 0 at this particle, 1 at the next. */
export const SHARE = 48;
/** From the rope's surface to the collider's. */
export const GAP = 64;
export const GRIP = 80;
/** Three fields: the velocity of the collider's surface. */
export const SURFACE = 96;
export const CONTACT = 144;
export const MOST_CONTACTS = 5;
export const CONTACT_ROW = 832;

export const HEAP_START = CONTACTS + MOST_ROWS * CONTACT_ROW;

// A collider is a record of 64-bit numbers, since it is placed in the world's coordinates.
/** Three numbers: its position at the start of the step. */
export const CENTRE = 0;
/** Nine numbers: its own x, y and z axes. */
export const AXES = 24;
/** Three numbers each, as are the next three. */
export const LINEAR = 96;
export const ANGULAR = 120;
/** The box that it stays in throughout the step. */
export const BOX_MIN = 144;
export const BOX_MAX = 168;
/** Three numbers: half its extent, less `ROUNDING`. */
export const HALF = 192;
export const ROUNDING = 216;
export const ROUGHNESS = 224;
/** No point of it moves faster. */
export const TOP_SPEED = 232;
/** An integer, as are the rest. */
export const KIND = 240;
export const LAYER = 244;
/** A hull's planes, of four 32-bit numbers each, or a mesh's tree. */
export const DATA = 248;
export const DATA_END = 252;
export const GROUP = 256;
export const COLLIDER = 264;

/** A box with rounded edges, which serves for spheres and capsules too. */
export const ROUNDED_BOX = 0;
export const CYLINDER = 1;
export const HULL = 2;
export const MESH = 3;

// A tree's nodes lie in depth-first order. Each starts with a box of six 32-bit numbers.
/** The address of the node after this one's subtree. */
export const SKIP = 24;
/** A leaf's items lie from this address to the next one. They are equal in any other node. */
export const ITEMS = 28;
export const ITEMS_END = 32;
export const NODE = 36;
/** Nine 32-bit numbers. */
export const TRIANGLE = 36;
