import { readOptions, rule, type Rules } from "../../common/mod.ts";

/** How good a link is. Each figure applies to both directions. */
export interface LinkConditions {
  /** Seconds from a client to the host and back. Default 0; 0 to 10. */
  roundTrip?: number;
  /** The most, in seconds, by which one packet's delay is longer or shorter. Default 0; 0 to 10. */
  jitter?: number;
  /** The share of packets lost, each way. Default 0; 0 to 1. */
  loss?: number;
  /** The mean number of packets lost in a row. At 1 losses are independent. Default 1; 1 to 1,000. */
  burst?: number;
  /** The share of unreliable packets that arrive twice. Default 0; 0 to 1. */
  duplicate?: number;
  /** The share of unreliable packets held back for 50 to 100 ms. Default 0; 0 to 1. */
  reorder?: number;
  /** Bytes a second, each way. What does not fit queues. Default `Infinity`; at least 1. */
  bandwidth?: number;
}

/** Conditions with nothing left out. */
export type Conditions = Required<LinkConditions>;

/** A link that does nothing to its packets. */
export const PERFECT: Conditions = {
  roundTrip: 0,
  jitter: 0,
  loss: 0,
  burst: 1,
  duplicate: 0,
  reorder: 0,
  bandwidth: Infinity,
};

/** Checks conditions. What they leave out is taken from `base`. */
export function readConditions(where: string, given: unknown, base: Conditions): Conditions {
  const rules: Rules<Conditions> = {
    roundTrip: rule.number({ min: 0, max: 10, unit: "seconds", default: base.roundTrip }),
    jitter: rule.number({ min: 0, max: 10, unit: "seconds", default: base.jitter }),
    loss: rule.number({ min: 0, max: 1, default: base.loss }),
    burst: rule.number({ min: 1, max: 1000, unit: "packets", default: base.burst }),
    duplicate: rule.number({ min: 0, max: 1, default: base.duplicate }),
    reorder: rule.number({ min: 0, max: 1, default: base.reorder }),
    bandwidth: rule.number({
      min: 1,
      max: Infinity,
      unit: "bytes a second",
      default: base.bandwidth,
    }),
  };
  return readOptions(where, rules, given);
}

/** The worse of each figure. */
export function worseOf(a: Conditions, b: Conditions): Conditions {
  return {
    roundTrip: Math.max(a.roundTrip, b.roundTrip),
    jitter: Math.max(a.jitter, b.jitter),
    loss: Math.max(a.loss, b.loss),
    burst: Math.max(a.burst, b.burst),
    duplicate: Math.max(a.duplicate, b.duplicate),
    reorder: Math.max(a.reorder, b.reorder),
    bandwidth: Math.min(a.bandwidth, b.bandwidth),
  };
}

/** Conditions that, met twice in a row, add up to `whole`. */
export function halfOf(whole: Conditions): Conditions {
  const { roundTrip, jitter, loss } = whole;
  return { ...whole, roundTrip: roundTrip / 2, jitter: jitter / 2, loss: 1 - Math.sqrt(1 - loss) };
}
