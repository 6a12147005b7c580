// The tension of a rope that bears nothing but itself. Strung straight, one that cannot stretch would
// need endless tension for its own weight, and none more for being pulled apart. So such a span is
// read as if it had the give of real fibre, though it is not drawn with it.

import { vec, type Vec3 } from "../../common/mod.ts";
import { ropeIn, type Section } from "../path/path.ts";
import type { Strand } from "../simulation/strand.ts";

/** In m/s: the speed of sound along the fibre. Its E·A is this squared, times its mass per metre. */
const WAVE_SPEED = 1000;
/** The slack, as a share of its length, below which the give matters. */
const LITTLE_SLACK = 0.002;
/** In m: how far the rounding of its anchors and its length could pull it apart. */
const ROUNDING = 0.003;

/** In N, from the solver's `simulated` tension, and the m/s² that gravity and wind give the rope. */
export function spanTension(
  strand: Strand,
  section: Section | undefined,
  simulated: number,
  acceleration: Vec3,
): number {
  const { pins: { from, to }, preset } = strand;
  const distance = section
    ? !section.isLoose && section.distance
    : from && to && vec.distance(from, to);
  if (!distance || preset.stretchStiffness !== null || strand.isGripped) return simulated;

  const length = section ? ropeIn(section, strand.length) : strand.length,
    beyond = distance - length;
  if (beyond < -LITTLE_SLACK * length) return simulated;

  // A shallow elastic cable of weight W, with no slack, settles at T³ = E·A · W² / 24.
  const stiffness = preset.massPerMetre * WAVE_SPEED ** 2;
  const weight = preset.massPerMetre * length * vec.length(acceleration);
  const sagging = Math.max(weight, Math.cbrt(stiffness * weight ** 2 / 24));
  return Math.max(Math.min(simulated, sagging), stiffness * (beyond - ROUNDING) / length);
}
