import { type BodyId, type Pose, pose, vec } from "../../common/mod.ts";
import {
  checkedField,
  field,
  type Net,
  type NetEvent,
  type Stream,
  type Table,
} from "../../net/mod.ts";
import type { Shape } from "../shapes/shape.ts";
import { shapeRule } from "../shapes/rules.ts";
import type { Motion } from "../world.ts";
import type { BodyInfo } from "./api.ts";
import { AXES, MAX_DAMPING, MAX_SPEED } from "./settings.ts";

/** Enough for a compound of the most hulls, each of the most points. */
const MAX_SHAPE_BYTES = 48_000;

/** All that peers share about bodies. */
export interface BodyState {
  readonly rows: Table<BodyId, BodyInfo>;
  readonly poses: Stream<BodyId, Pose>;
  /** For no player: only a new host needs it. */
  readonly motions: Stream<BodyId, Motion>;
  readonly fellOut: NetEvent<{ body: BodyId }>;
}

export function declareBodies(net: Net): BodyState {
  const layers = field.integer({ min: 0, max: 0x7fff });
  const damping = field.number({ step: 0.001, min: 0, max: MAX_DAMPING });
  const axes = field.list(field.choice(AXES), AXES.length);
  const rows: BodyState["rows"] = net.table("bodies", {
    row: {
      kind: field.text(64),
      shape: checkedField<Shape>(MAX_SHAPE_BYTES, { kind: "sphere", radius: 0.5 }, shapeRule),
      mass: field.number({ step: 0.001, min: 0.01, max: 1_000_000 }),
      kinematic: field.boolean(),
      friction: field.number({ step: 0.001, min: 0, max: 10 }),
      restitution: field.number({ step: 0.001, min: 0, max: 1 }),
      layer: layers,
      mask: layers,
      centreOfMass: field.vector({ step: 0.001 }),
      damping: field.object({ linear: damping, angular: damping }),
      locked: field.object({ position: axes, rotation: axes }),
      suspended: field.boolean(),
    },
  });

  const radii = new Map<BodyId, number>();
  rows.mirror((body, row) => row ? radii.set(body, boundingRadius(row.shape)) : radii.delete(body));

  const poses: BodyState["poses"] = net.stream("poses", {
    of: rows,
    value: field.object({ position: field.vector({ step: 1 / 256 }), rotation: field.rotation() }),
    blend: pose.lerp,
    distance: (body, viewpoint) => {
      const centre = poses.sample(body)!.value.position;
      return Math.max(0, vec.distance(centre, viewpoint) - radii.get(body)!);
    },
  });

  const speed = field.vector({ step: 1 / 256, limit: MAX_SPEED });
  const motions: BodyState["motions"] = net.stream("motions", {
    of: rows,
    value: field.object({ linear: speed, angular: speed }),
    audience: () => false,
  });

  return { rows, poses, motions, fellOut: net.event("fell-out", { body: field.id<BodyId>() }) };
}

/** How far a shape reaches from its origin, at most. */
function boundingRadius(shape: Shape): number {
  switch (shape.kind) {
    case "box":
      return vec.length(shape.size) / 2;
    case "sphere":
      return shape.radius;
    case "capsule":
    case "cylinder":
      return shape.radius + shape.height / 2;
    case "hull":
      return Math.max(...shape.points.map(vec.length));
    case "compound":
      return Math.max(
        ...shape.children.map((child) =>
          boundingRadius(child.shape) + vec.length(child.position ?? vec.ZERO)
        ),
      );
  }
}
