// The kernel's own fields in each work row, after `MOVE`. Those that a rope in free air needs come
// first, so that it touches few cache lines.

/** Three fields: the segment as it would be after the predicted moves. */
export const EDGE = 48;
/** The length that the segment should have, before tension stretches it. */
export const TARGET = 96;
/** How much each unit of impulse stretches it. */
export const GIVE = 112;
/** A sweep's result so far, and how much of the neighbour's result is still to be added. */
export const PARTIAL = 128;
export const CARRY = 144;
/** Three fields: the same for a sweep over vectors. */
export const SHIFT = 160;
/** The segment's impulse over its length. */
export const SPRING = 208;

/** Three fields: what the last substep's tensions would do to the particle. */
export const TUG = 224;
/** The two neighbouring segments' springs in the last substep. */
export const TAUTNESS = 272;
/** Three fields: the impulse with which contacts draw the particle to their planes. */
export const LOAD = 288;
/** Matrices: the particle's mass with its contacts' stiffness added, and the inverse. */
export const INERTIA = 336;
export const MOBILITY = 432;
/** A matrix: how contacts between this particle and the next tie their moves together. */
export const LINK = 528;
/** An integer, not a field: whether `LINK` is in use. */
export const IS_LINKED = 624;
/** A matrix: the inverse of the particle's pivot. */
export const PIVOT = 640;
