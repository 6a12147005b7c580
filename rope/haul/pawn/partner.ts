// The pawn at the other end of a rope, as a part of this pawn's state. The host writes it on every
// tick, and each step carries it a tick forward. So the host holds a pawn to where its partner is,
// and the owner to where the newest report says that the partner will be when the frame is run.

import { type RopeId, rule, vec, type Vec3 } from "../../../common/mod.ts";
import { type Field, field } from "../../../net/mod.ts";
import { type Leash, MOST_LEASHES } from "./leash.ts";

/** The limits of the fields below, in m and m/s. */
export const LONGEST_ROPE = 1000, FASTEST_PARTNER = 1000;

export interface Partner {
  readonly rope: RopeId;
  /** Of the pawn that has this part. */
  readonly socket: string;
  /** The rope's other end, and its velocity through the world. */
  readonly at: Vec3;
  readonly velocity: Vec3;
  /** The metres that it will fall before it lands, or `null` if something bears it. */
  readonly drop: number | null;
  /** The rope's bends that are nearest to this pawn and to the partner. */
  readonly bend: { readonly near: Vec3; readonly far: Vec3 } | null;
  /** The metres of rope, less those between the bends. */
  readonly length: number;
  /** The metres by which the host has the rope stretched. */
  readonly stretch: number;
  /** The share of their parting speed that the partner takes up when the rope comes taut. */
  readonly share: number;
  /** How fast this pawn gives way, in m/s. At 0 it only gets no farther. */
  readonly draw: number;
}

/** What a pawn's socket stays within. */
export type Sphere = Pick<Leash, "socket" | "pivot" | "radius">;

export function partnersField(): Field<readonly Partner[]> {
  const place = field.vector({ step: 1 / 1024 });
  const metres = field.number({ step: 1 / 512, min: 0, max: LONGEST_ROPE });
  const partner = field.object({
    rope: field.id<RopeId>(),
    socket: field.text(64),
    at: place,
    velocity: field.vector({ step: 1 / 64, limit: FASTEST_PARTNER }),
    drop: field.nullable(metres),
    bend: field.nullable(field.object({ near: place, far: place })),
    length: metres,
    stretch: metres,
    share: field.number({ step: 1 / 256, min: 0, max: 1 }),
    draw: field.number({ step: 1 / 32, min: 0, max: FASTEST_PARTNER }),
  });
  return field.list(partner, MOST_LEASHES);
}

/** Dead reckoning: it keeps its velocity, and falls until it lands. */
export function advance(partner: Partner, gravity: Vec3, seconds: number): Partner {
  const { drop } = partner;
  const velocity = drop === null
    ? partner.velocity
    : vec.within(vec.addScaled(partner.velocity, gravity, seconds), FASTEST_PARTNER);
  const travel = vec.scale(vec.add(partner.velocity, velocity), seconds / 2);

  const lands = drop !== null && drop + travel.y < 0;
  return {
    ...partner,
    at: vec.within(vec.add(partner.at, lands ? { ...travel, y: -drop } : travel), rule.WORLD_LIMIT),
    velocity: lands ? { ...velocity, y: 0 } : velocity,
    drop: drop === null || lands ? null : Math.min(drop + travel.y, LONGEST_ROPE),
  };
}

export function sphereOf({ socket, at, bend, length }: Partner): Sphere {
  return bend
    ? { socket, pivot: bend.near, radius: Math.max(0, length - vec.distance(at, bend.far)) }
    : { socket, pivot: at, radius: length };
}
