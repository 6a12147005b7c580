import { vec, type Vec3 } from "../../common/mod.ts";
import type { Impact } from "../world.ts";
import { Body } from "./body.ts";
import type { Heap } from "./heap.ts";
import type { Ammo } from "./load.ts";
import type { Member } from "./member.ts";

/** Slower than this, in m/s, one thing is leaning on another and not striking it. */
const STRIKE_SPEED = 0.25;

/** How fast `a` was closing on `b` at a point as the step began. `normal` points out of `b`. */
export function approachSpeed(a: Member, b: Member, point: Vec3, normal: Vec3): number {
  return vec.dot(vec.subtract(velocityAt(b, point), velocityAt(a, point)), normal);
}

function velocityAt({ approach, solid }: Member, point: Vec3): Vec3 {
  const arm = vec.subtract(point, solid.collider.position);
  return vec.add(approach.linear, vec.cross(approach.angular, arm));
}

/** The impacts of the last step, one for each pair, placed at the pair's strongest contact. */
export function readImpacts(
  heap: Heap,
  dispatcher: Ammo.btDispatcher,
  members: ReadonlyMap<number, Member>,
  minImpulse: number,
): Impact[] {
  const { ammo } = heap;
  const read = (vector: Ammo.btVector3) => heap.readVector(ammo.getPointer(vector), vec.of());
  const pairs = new Map<string, { impact: Impact; strongest: number }>();

  for (let i = dispatcher.getNumManifolds() - 1; i >= 0; i--) {
    const manifold = dispatcher.getManifoldByIndexInternal(i);
    const contacts = manifold.getNumContacts();
    if (contacts === 0) continue;

    const a = members.get(ammo.getPointer(manifold.getBody0()));
    const b = members.get(ammo.getPointer(manifold.getBody1()));
    if (!a || !b || topSpeed(a) + topSpeed(b) < STRIKE_SPEED) continue;
    const subject = strikerOf(a, b);
    if (!subject) continue;
    const struck = subject === a ? b : a;

    for (let k = 0; k < contacts; k++) {
      const contact = manifold.getContactPoint(k);
      const impulse = contact.getAppliedImpulse();
      if (impulse <= 0) continue;

      const point = read(
        struck === b ? contact.getPositionWorldOnB() : contact.getPositionWorldOnA(),
      );
      const normal = vec.scale(read(contact.get_m_normalWorldOnB()), struck === b ? 1 : -1);
      if (approachSpeed(subject, struck, point, normal) < STRIKE_SPEED) continue;

      const { body, static: level } = struck.solid.collider;
      const key = `${subject.address} ${struck.address}`;
      const pair = pairs.get(key) ??
        {
          impact: { subject: subject.id, body, static: level, point, normal, impulse: 0 },
          strongest: 0,
        };
      pairs.set(key, pair);

      pair.impact.impulse += impulse;
      if (impulse <= pair.strongest) continue;
      pair.strongest = impulse;
      pair.impact.point = point;
      pair.impact.normal = normal;
    }
  }

  return [...pairs.values()].map(({ impact }) => impact).filter(({ impulse }) =>
    impulse >= minImpulse
  );
}

/** No point of it was moving faster than this as the step began. */
function topSpeed({ approach, solid }: Member): number {
  const spin = vec.length(approach.angular);
  if (spin === 0) return vec.length(approach.linear);

  const { bounds, collider: { position: { x, y, z } } } = solid;
  const corner = vec.of(
    Math.max(x - bounds[0], bounds[3] - x),
    Math.max(y - bounds[1], bounds[4] - y),
    Math.max(z - bounds[2], bounds[5] - z),
  );
  return vec.length(approach.linear) + spin * vec.length(corner);
}

/** The faster of the pair's moving bodies. A sleeping pair's contacts are left from long ago. */
function strikerOf(a: Member, b: Member): Body | undefined {
  return [a, b]
    .filter((member): member is Body => member instanceof Body && member.isAwake)
    .sort((p, q) =>
      vec.length(q.approach.linear) - vec.length(p.approach.linear) || p.id - q.id
    )[0];
}
