// Whether a pawn may be where its owner says. It is a pure step, so the owner foresees each refusal.

import { vec, type Vec3 } from "../../../common/mod.ts";

/** Seconds of travel that may be saved up, since a slow frame brings several ticks' worth at once. */
const BURST = 0.25;

/** The share by which a pawn may exceed its limit for good, as rounding and uneven clocks make it. */
const TOLERANCE = 1.05;

/** How fast the extra speed of a push or a ride is taken to wear off, in m/s². */
const MOMENTUM_LOSS = 2;

/** What a pawn may still spend. */
export interface Allowance {
  /** Metres on the level. */
  readonly level: number;
  /** Metres up or down. */
  readonly vertical: number;
  /** In m/s, on top of its limits. */
  readonly momentum: number;
}

/** In m/s. */
export interface SpeedLimits {
  readonly level: number;
  readonly vertical: number;
}

/** The allowance after `seconds` more have passed. */
export function earn(allowance: Allowance, limits: SpeedLimits, seconds: number): Allowance {
  const { momentum } = allowance;
  function topUp(saved: number, limit: number): number {
    const speed = limit * TOLERANCE + momentum;
    // What was saved at a higher limit is kept, so that a pawn has room to brake under a new load.
    return Math.max(saved, Math.min(saved + speed * seconds, speed * BURST));
  }

  return {
    level: topUp(allowance.level, limits.level),
    vertical: topUp(allowance.vertical, limits.vertical),
    momentum: Math.max(0, momentum - MOMENTUM_LOSS * seconds),
  };
}

/** The allowance after a move, or `undefined` if it does not cover it. */
export function spend(allowance: Allowance, travel: Vec3): Allowance | undefined {
  const level = allowance.level - vec.length({ ...travel, y: 0 });
  const vertical = allowance.vertical - Math.abs(travel.y);
  return level >= 0 && vertical >= 0 ? { ...allowance, level, vertical } : undefined;
}
