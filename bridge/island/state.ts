import {
  type BodyId,
  type PawnId,
  type Pose,
  pose,
  quat,
  vec,
  type Vec3,
} from "../../common/mod.ts";
import { type Field, field } from "../../net/mod.ts";
import { type Engine, type Motion, stillness } from "../../physics/mod.ts";
import type { Push } from "../contact/pushes.ts";
import { MAX_SPEED } from "../settings.ts";
import { type Link, linkFields, MOST_LINKS } from "./links.ts";
import { type Spring, springFields } from "./springs.ts";

/** The most pushes, riders or springs of other pawns that an island tells of. */
export const MOST_EFFORTS = 8;

export const MOST_PASSING = 32;

/** A body of an island, after a step. */
export interface Member extends Pose, Motion {
  readonly body: BodyId;
  readonly isAwake: boolean;
}

/** A pawn that stands on a member. */
export interface Rider {
  readonly pawn: PawnId;
  readonly body: BodyId;
  readonly local: Vec3;
}

/**
 * What a player predicts besides its pawn. It is one of that pawn's parts, so it is reported with the
 * number of the frame that led to it, compared with what was predicted, and replayed from.
 */
export interface Island {
  readonly members: readonly Member[];
  /** The ropes that bear them. Their joints are in a table. */
  readonly links: readonly Link[];
  /** What other pawns last did to the members. They are taken to go on doing it. */
  readonly pushes: readonly Push[];
  readonly riders: readonly Rider[];
  readonly springs: readonly Spring[];
  /** The other pawns that pass through a member, as one does that holds it. */
  readonly passing: readonly { readonly pawn: PawnId; readonly body: BodyId }[];
  /** What the pawn's hand pushes against while it is off its feet. */
  readonly brace: BodyId | null;
}

export function islandField(maxBodies: number): Field<Island> {
  const body = field.id<BodyId>(), speed = field.vector({ step: 1 / 512, limit: MAX_SPEED });
  const position = field.vector({ step: 1 / 4096 });

  return field.object({
    members: field.list(
      field.object({
        body,
        position,
        rotation: field.rotation(15),
        linear: speed,
        angular: speed,
        isAwake: field.boolean(),
      }),
      maxBodies,
    ),
    pushes: field.list(
      field.object({
        pawn: field.id<PawnId>(),
        body,
        arm: field.vector({ step: 1 / 256 }),
        direction: field.vector({ step: 1 / 1024, limit: 1 }),
        speed: field.number({ step: 1 / 256, min: 0 }),
        most: field.nullable(field.number({ step: 0.001, min: 0 })),
      }),
      MOST_EFFORTS,
    ),
    links: field.list(field.object(linkFields()), MOST_LINKS),
    riders: field.list(
      field.object({ pawn: field.id<PawnId>(), body, local: field.vector({ step: 1 / 64 }) }),
      MOST_EFFORTS,
    ),
    springs: field.list(field.object(springFields()), MOST_EFFORTS),
    passing: field.list(field.object({ pawn: field.id<PawnId>(), body }), MOST_PASSING),
    brace: field.nullable(body),
  });
}

export function readMember(engine: Engine, body: BodyId): Member {
  const { linear, angular } = engine.motion(body, stillness());
  return {
    body,
    ...engine.pose(body, pose.identity()),
    linear: vec.within(linear, MAX_SPEED),
    angular: vec.within(angular, MAX_SPEED),
    isAwake: engine.isAwake(body),
  };
}

/** Where a member's motion would have it so many seconds on. */
export function extrapolate(
  { position, rotation, linear, angular }: Member,
  seconds: number,
): Pose {
  if (seconds === 0) return { position, rotation };
  const turn = quat.normalize({ ...vec.scale(angular, seconds / 2), w: 1 });
  return {
    position: vec.addScaled(position, linear, seconds),
    rotation: quat.multiply(turn, rotation),
  };
}
