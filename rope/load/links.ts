import { type BodyId, readOptions, rule, type Rules, vec, type Vec3 } from "../../common/mod.ts";
import type { LengthDefinition } from "../../physics/mod.ts";

/** One end of a link. */
export interface LinkEnd {
  /** The body that it is tied to. Default: none, so that `point` is in the world. */
  body?: BodyId | null;
  /** In the body's frame, or in the world as the coming tick starts. */
  point: Vec3;
  /** In m/s. A world point goes on moving at this until it is set again. Default: still. */
  velocity?: Vec3;
  /** Where a wrapped rope first touches something, seen from this end. Default: nowhere. */
  via?: Vec3 | null;
}

/** A limit on the distance between two ends. */
export interface LinkOptions {
  /** One end. */
  from: LinkEnd;
  /** The other end. */
  to: LinkEnd;
  /** The whole rest length, the wrapped part included. 0 to 10,000 m. */
  length: number;
  /** How much of it lies between the two vias. 0 to 10,000 m. Default 0. */
  wrapped?: number;
  /** Stretch for each newton. 0 to 100 m/N. Default 0, a steel cable. */
  compliance?: number;
  /** Damps stretching, as a share of critical damping. 0 to 10. Default 0.1. */
  damping?: number;
  /** The share of their speed that the bodies it bears lose. 0 to 100 a second. Default 0.2. */
  drag?: number;
  /** The tension at which it slips, in newtons, from 0. Default: never. */
  maxForce?: number;
}

type CheckedEnd = Required<LinkEnd>;
type CheckedLink = Required<LinkOptions> & { from: CheckedEnd; to: CheckedEnd };

function linkRules(): Rules<CheckedLink> {
  const end = rule.object<CheckedEnd>({
    body: rule.nullable(rule.id<BodyId>()),
    point: rule.vector({ unit: "m" }),
    velocity: rule.vector({ unit: "m/s", default: vec.ZERO }),
    via: rule.nullable(rule.vector({ unit: "m" })),
  });
  return {
    from: end,
    to: end,
    length: rule.number({ min: 0, max: 10_000, unit: "m" }),
    wrapped: rule.number({ min: 0, max: 10_000, unit: "m", default: 0 }),
    compliance: rule.number({ min: 0, max: 100, unit: "m/N", default: 0 }),
    damping: rule.number({ min: 0, max: 10, default: 0.1 }),
    drag: rule.number({ min: 0, max: 100, unit: "per second", default: 0.2 }),
    maxForce: rule.number({ min: 0, max: Infinity, unit: "N", default: Infinity }),
  };
}

const RULES = /* @__PURE__ */ linkRules();

/** Checks a link, and gives the constraint that it stands for. */
export function readLink(given: LinkOptions): LengthDefinition {
  const { from, to, length, wrapped, ...rest } = readOptions("link", RULES, given);
  const first = from.via ?? to.via, last = to.via ?? first;
  if (!first || !last) return { ...rest, nodes: [from, to], length };

  const nodes = [from, { body: null, point: first }, { body: null, point: last }, to];
  return { ...rest, nodes, length: length - wrapped + vec.distance(first, last) };
}
