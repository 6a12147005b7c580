/**
 * A whole number that names one thing of one kind. Ids are never reused, so a stale id cannot be
 * mistaken for a newer thing. The brand exists for the type checker only.
 */
export type Id<Kind extends string = string> = number & { readonly __kind: Kind };

/** Names a player for as long as they belong to the room, across reconnection. */
export type PlayerId = Id<"player">;

/** Names a pawn. */
export type PawnId = Id<"pawn">;

/** Names a replicated rigid body. */
export type BodyId = Id<"body">;

/** Names a rope. */
export type RopeId = Id<"rope">;
