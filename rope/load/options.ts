import { type BodyId, readOptions, rule, type Rules, vec, type Vec3 } from "../../common/mod.ts";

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

export type CheckedEnd = Required<LinkEnd>;
export type CheckedLink = Required<LinkOptions> & { from: CheckedEnd; to: CheckedEnd };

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

export function readLink(given: LinkOptions): CheckedLink {
  return readOptions("link", RULES, given);
}

export function isSameLink(a: CheckedLink, b: CheckedLink): boolean {
  return a.length === b.length && a.wrapped === b.wrapped && a.compliance === b.compliance &&
    a.damping === b.damping && a.drag === b.drag && a.maxForce === b.maxForce &&
    isSameEnd(a.from, b.from) && isSameEnd(a.to, b.to);
}

function isSameEnd(a: CheckedEnd, b: CheckedEnd): boolean {
  return a.body === b.body && vec.equal(a.point, b.point) && vec.equal(a.velocity, b.velocity) &&
    (a.via && b.via ? vec.equal(a.via, b.via) : a.via === b.via);
}
