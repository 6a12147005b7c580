// The numbers that the kernel and the reference must share to agree.

export const SUBSTEPS_PER_SECOND = 240.0;
/** Contacts are found afresh after this many substeps. */
export const SUBSTEPS_PER_SEARCH = 4;

/** The share of a segment's old length error that a substep mends. More would add energy. */
export const MEND_SHARE = 0.3;
/** Mending moves a whole rope's end at this many m/s at most, plus `MEND_FLOOR` of the error. */
export const MEND_SPEED = 4.0;
export const MEND_FLOOR = 0.01;

/** The hardest a segment pushes: this share of its mass times its length, per substep squared. */
export const PUSH_LIMIT = 0.05;
/** A slack segment that is being squeezed by more than this share gives way, */
export const SQUEEZED = 0.0001;
/** as readily as this many free segments would. */
export const SLACK_GIVE = 2.0;
/** A spring up to this share of a segment's mass is stable as a plain force, which is cheaper. */
export const PLAIN_SPRING = 0.15;
/** Pushes are this share off their line, so that a perfectly straight rope buckles too. */
export const BUCKLE = 0.001;
/** Bending stiffness per substep, in segment masses, beyond which 32 bits do not suffice. */
export const BEND_LIMIT = 20000.0;

/** The share of a step that each of a glide's two stages takes: 1 − √½, for second order. */
export const STAGE = 0.2928932188134524;
/** The share of an old length error that a glide mends: about as much as four substeps do. */
export const GLIDE_MEND_SHARE = 0.75;
/**
 * Turns `SOFTNESS` into m/N. Substeps leave a segment stretched by that much for its tension, and a
 * glide gives it the same stretch, as elasticity.
 */
export const SOFT_STRETCH = 1.0 / (SUBSTEPS_PER_SECOND * SUBSTEPS_PER_SECOND * MEND_SHARE);
/**
 * In seconds: a glide pulls along where a segment will point this much later. That damps ripples, as
 * substeps do by about 0.004. Without it, each correction of a client's copy would ring on.
 */
export const GLIDE_LEAD = 0.003;
/** A glide is given up if a segment pushes by more than this, in the units of `PUSH_LIMIT`. */
export const GLIDE_PUSH = 0.0002;
/** A rope is gentle while its substeps' springs stay below this. It leaves a glide some room. */
export const GENTLE_SPRING = 0.09;

/** How much stiffer a contact is than the rope that presses on it. */
export const CONTACT_STIFFNESS = 200.0;
/** The share of an overlap that a substep undoes. */
export const CONTACT_MEND = 0.2;
/** In m/s: how fast a rope leaves a collider that it is inside. */
export const ESCAPE_SPEED = 0.5;
/** And this share of a segment per substep, which covers the give of a contact under tension. */
export const ESCAPE_SHARE = 0.008;
/** In m: a longer segment counts as this long, or its escape would be a throw. */
export const ESCAPE_SEGMENT = 1.0;
/** The share of its radius that a rope may sink in. */
export const SINK = 0.25;
/** In m/s: slower impacts do not bounce. */
export const BOUNCE_SPEED = 1.0;
/** In m/s: how fast a rope creeps when friction only just holds it. */
export const CREEP_SPEED = 0.0005;
/** A taut rope is expected to slide at this share of its pins' speed, or starting would jolt it. */
export const HAUL_SHARE = 0.25;
/** How much stiffer than its contact friction may be, to keep the matrices within 32 bits. */
export const FRICTION_LIMIT = 100.0;
