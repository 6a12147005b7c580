import { type BodyId, lerp, pose, vec } from "../../common/mod.ts";
import { field, type Net, type NetEvent, type Stream, type Table } from "../../net/mod.ts";
import type { Bodies } from "../bodies/api.ts";
import type { JointEvents, JointId, JointInfo } from "./api.ts";
import { KINDS } from "./settings.ts";

/** In radians or metres. A hinge at a motor's top speed gets here after four months. */
export const MOST_POSITION = 1e9;

/** All that peers share about joints. */
export interface JointState {
  readonly rows: Table<JointId, JointInfo>;
  /** A hinge's angle or a slider's travel. Poses alone would not tell of whole turns. */
  readonly positions: Stream<JointId, number>;
  readonly broke: NetEvent<JointEvents["broke"]>;
  /** The joints on a body. */
  on(body: BodyId): ReadonlySet<JointId>;
}

export function declareJoints(net: Net, bodies: Bodies): JointState {
  // Frames are exact. Rounded, two hinges on one door would not be in line, and would bind.
  const exact = field.float(), xyz = { x: exact, y: exact, z: exact };
  const frame = field.object({
    position: field.object(xyz),
    rotation: field.object({ ...xyz, w: exact }),
  });
  const rows: JointState["rows"] = net.table("joints", {
    row: {
      kind: field.choice(KINDS),
      body: field.id<BodyId>(),
      to: field.nullable(field.id<BodyId>()),
      bodyFrame: frame,
      toFrame: frame,
      collide: field.boolean(),
      limits: field.nullable(field.object({ min: exact, max: exact })),
      cone: field.nullable(exact),
      motor: field.nullable(field.object({ speed: exact, force: exact })),
      spring: field.nullable(field.object({ stiffness: exact, damping: exact, rest: exact })),
      breakForce: field.nullable(exact),
      breakTorque: field.nullable(exact),
    },
  });

  const byBody = new Map<BodyId, Set<JointId>>(), none = new Set<JointId>();
  rows.mirror((joint, row, previous) => {
    for (const body of previous ? bodiesOf(previous) : []) {
      if (row && bodiesOf(row).includes(body)) continue;
      byBody.get(body)!.delete(joint);
      if (byBody.get(body)!.size === 0) byBody.delete(body);
    }
    for (const body of row ? bodiesOf(row) : []) {
      byBody.set(body, (byBody.get(body) ?? new Set<JointId>()).add(joint));
    }
  });

  const positions: JointState["positions"] = net.stream("positions", {
    of: rows,
    value: field.number({ step: 1 / 1024, min: -MOST_POSITION, max: MOST_POSITION }),
    blend: lerp,
    distance(joint, viewpoint) {
      const { body, bodyFrame } = rows.get(joint)!, at = bodies.seam.poseAt(body, net.tick);
      if (!at) return 0;
      const point = pose.toWorld(at, bodyFrame.position);
      return Math.min(vec.distance(point, viewpoint), vec.distance(at.position, viewpoint));
    },
  });

  const broke = net.event("broke", {
    joint: field.id<JointId>(),
    reason: field.choice(["force", "torque", "separated"]),
  });
  return { rows, positions, broke, on: (body) => byBody.get(body) ?? none };
}

export function bodiesOf({ body, to }: JointInfo): BodyId[] {
  return to === null ? [body] : [body, to];
}

/** What a joint holds one of its bodies to. `null` is the world. */
export function across({ body, to }: JointInfo, from: BodyId): BodyId | null {
  return from === body ? to : body;
}
