import { type BodyId, vec } from "../../common/mod.ts";
import type { Backend } from "../backend.ts";
import type { Impact } from "../world.ts";
import type { Body } from "./body.ts";

/** Slower than this, in m/s, one thing is leaning on another and not striking it. */
const STRIKE_SPEED = 0.25;

/** The impacts of the last step, one for each pair, placed at the pair's strongest contact. */
export function readImpacts(
  backend: Backend,
  bodies: ReadonlyMap<BodyId, Body>,
  minImpulse: number,
): Impact[] {
  const bodyOf = (id: BodyId | null) => id === null ? undefined : bodies.get(id);
  const mayStrike = (body: BodyId, other: BodyId | null) =>
    topSpeed(bodyOf(body)) + topSpeed(bodyOf(other)) >= STRIKE_SPEED;
  const pairs = new Map<string, { impact: Impact; strongest: number }>();

  for (const contact of backend.contacts(mayStrike)) {
    const { point, impulse } = contact, pair = [bodyOf(contact.body), bodyOf(contact.other)];
    const [own, others] = pair.map((body) => body?.velocityAt(point, body.approach) ?? vec.ZERO);
    const subject = strikerOf(pair);
    if (!subject || vec.dot(vec.subtract(others, own), contact.normal) < STRIKE_SPEED) continue;

    const isOwn = subject.id === contact.body, body = isOwn ? contact.other : contact.body;
    const normal = vec.scale(contact.normal, isOwn ? 1 : -1);
    const key = `${subject.id} ${body} ${contact.static}`;
    const sum = pairs.get(key) ?? {
      impact: { subject: subject.id, body, static: contact.static, point, normal, impulse: 0 },
      strongest: 0,
    };
    pairs.set(key, sum);

    sum.impact.impulse += impulse;
    if (impulse <= sum.strongest) continue;
    sum.strongest = impulse;
    sum.impact.point = point;
    sum.impact.normal = normal;
  }

  return [...pairs.values()].map(({ impact }) => impact).filter(({ impulse }) =>
    impulse >= minImpulse
  );
}

/** No point of it was moving faster than this as the step began. */
function topSpeed(body: Body | undefined): number {
  if (!body) return 0;
  const { approach } = body, spin = vec.length(approach.angular);
  if (spin === 0) return vec.length(approach.linear);

  const { bounds } = body.solid, { x, y, z } = body.centre.position;
  const corner = vec.of(
    Math.max(x - bounds[0], bounds[3] - x),
    Math.max(y - bounds[1], bounds[4] - y),
    Math.max(z - bounds[2], bounds[5] - z),
  );
  return vec.length(approach.linear) + spin * vec.length(corner);
}

/** The faster of the pair's moving bodies. A sleeping pair's contacts are left from long ago. */
function strikerOf(pair: (Body | undefined)[]): Body | undefined {
  return pair
    .filter((body): body is Body => body?.isAwake === true)
    .sort((p, q) =>
      vec.length(q.approach.linear) - vec.length(p.approach.linear) || p.id - q.id
    )[0];
}
