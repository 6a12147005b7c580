import { clamp, readOptions, rule, type Rules } from "../../common/mod.ts";
import { field, type FieldsOf, type InputChange } from "../../net/mod.ts";
import type { PawnInput } from "../api.ts";
import type { Look } from "../pawn.ts";
import type { PawnControls } from "../seam.ts";

/** Bits in an angle of view: about a twentieth of a degree. */
export const LOOK_BITS = 13;

export function controlFields(): FieldsOf<PawnControls> {
  const axis = field.number({ step: 1 / 32, min: -1, max: 1 });
  return {
    forward: axis,
    right: axis,
    yaw: field.angle(LOOK_BITS),
    pitch: field.number({
      step: 2 * Math.PI / 2 ** LOOK_BITS,
      min: -Math.PI / 2,
      max: Math.PI / 2,
    }),
    jump: field.button(),
    sprint: field.boolean(),
    crouch: field.boolean(),
  };
}

const axis = rule.number({ min: -1e9, max: 1e9, default: 0 });
const button = rule.optional(rule.boolean());

const inputRules: Rules<Omit<PawnInput, "move"> & { move?: { forward: number; right: number } }> = {
  move: rule.optional(rule.object({ forward: axis, right: axis })),
  look: rule.optional(rule.object<Look>({ yaw: axis, pitch: axis })),
  jump: button,
  sprint: button,
  crouch: button,
};

/** Checks a game's input. Values that overshoot, as summed keys and sticks do, are held in range. */
export function readInput(where: string, given: PawnInput): InputChange<PawnControls> {
  const { move, look, ...buttons } = readOptions(where, inputRules, given);
  return {
    ...Object.fromEntries(Object.entries(buttons).filter(([, down]) => down !== undefined)),
    ...move && { forward: clamp(move.forward, -1, 1), right: clamp(move.right, -1, 1) },
    ...look && { yaw: look.yaw, pitch: clamp(look.pitch, -Math.PI / 2, Math.PI / 2) },
  };
}
