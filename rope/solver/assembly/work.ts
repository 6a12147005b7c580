// The kernel's own fields in each work row, after `MOVE`. Those that a rope in free air needs come
// first, so that it touches few cache lines.

/** Three fields: the segment as it would be after the predicted moves. */
export const EDGE = 48;
/** The impulse with which it then pulls on its first particle. */
export const FORCE = EDGE;
/** Its length then, and the length that it should have before tension stretches it. */
export const LENGTH = 96;
export const TARGET = 112;
/** How much each unit of impulse stretches it. */
export const GIVE = 128;
/** A sweep's result so far, and how much of the neighbour's result is still to be added. */
export const PARTIAL = 144;
export const CARRY = 160;
/** Three fields: the same for a sweep over vectors. */
export const SHIFT = 176;
/** One over its length, until the sweep that finds tensions has passed. */
export const OVER_LENGTH = SHIFT;
/** The part of the segment's impulse over its length that must be applied implicitly. */
export const SPRING = 224;

/** Three fields: how far the last substep's tensions would move the particle. */
export const TUG = 240;
/** The two neighbouring segments' springs in the last substep. */
export const TAUTNESS = 288;
/** Three fields: the impulse with which contacts draw the particle to their planes. */
export const LOAD = 304;
/** Matrices: the particle's mass with its contacts' stiffness added, and the inverse. */
export const INERTIA = 352;
export const MOBILITY = 448;
/** A matrix: the inverse of the particle's pivot. The mobility is done with by then. */
export const PIVOT = MOBILITY;

/** An integer, not a field: whether any lane has a prop, which is a contact in mid-segment. */
export const HAS_PROP = 544;
/** Three fields. */
export const PROP_NORMAL = 560;
export const PROP_SHARE = 608;
/** How far along its normal the prop must move: at first in all, and later beyond `MOVE`. */
export const PROP_DEPTH = 624;
export const PROP_STIFFNESS = 640;
export const PROP_PRESSURE = 656;
/** Three fields: how the prop's unit impulse moves the segment's second particle. */
export const LIFTED = 672;
/** The rest of what the forward sweep leaves when there is a prop. */
export const OVER_PROP_PIVOT = 720;
export const PROP_PARTIAL = 736;
export const FAR_CARRY = 752;
export const PROP_CARRY = 768;
export const PROP_FAR_CARRY = 784;
export const PROP_LEAN = 800;
/** The prop's impulse, once the backward sweep has found it. */
export const PROP_IMPULSE = PROP_PARTIAL;
