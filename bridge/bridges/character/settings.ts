import { rule, type Rules } from "../../../common/mod.ts";

/** The size of the built-in character, and how it moves. */
export interface CharacterSettings {
  /** Of its capsule, 0.05 to 5 m. Default 0.35. */
  radius: number;
  /** Standing, 0.1 to 20 m, and taken as at least twice the radius. Default 1.8. */
  height: number;
  /** Crouching, 0.1 to 20 m, and taken as at most `height`. Default 1.1. */
  crouchHeight: number;
  /** 0 to 100 m/s, measured on the level. Default 4.5. */
  walkSpeed: number;
  /** 0 to 100 m/s. Default 7. */
  sprintSpeed: number;
  /** 0 to 100 m/s. Default 2.2. */
  crouchSpeed: number;
  /** On the ground, 0.1 to 1000 m/s². Default 45. */
  acceleration: number;
  /** On the ground, with no input or above top speed, 0.1 to 1000 m/s². Default 35. */
  braking: number;
  /** Steering in the air, which never brakes by itself, 0 to 1000 m/s². Default 12. */
  airAcceleration: number;
  /** How far a jump lifts the feet, 0 to 50 m. Default 1.1. */
  jumpHeight: number;
  /** How long after walking off an edge a jump still works, 0 to 0.5 s. Default 0.1. */
  coyoteTime: number;
  /** How long before landing a jump may be pressed, 0 to 0.5 s. Default 0.1. */
  jumpBufferTime: number;
  /** The highest step that it walks up, and follows down, 0 to 5 m. Default 0.35. */
  stepHeight: number;
  /** The steepest ground that it stands on, 0 to 80 degrees. Default 45. */
  slopeLimit: number;
  /** 1 to 200 m/s. Default 55. */
  maxFallSpeed: number;
}

/** The range and default of each setting. */
export const characterRules: Rules<CharacterSettings> = {
  radius: rule.number({ min: 0.05, max: 5, unit: "m", default: 0.35 }),
  height: rule.number({ min: 0.1, max: 20, unit: "m", default: 1.8 }),
  crouchHeight: rule.number({ min: 0.1, max: 20, unit: "m", default: 1.1 }),
  walkSpeed: rule.number({ min: 0, max: 100, unit: "m/s", default: 4.5 }),
  sprintSpeed: rule.number({ min: 0, max: 100, unit: "m/s", default: 7 }),
  crouchSpeed: rule.number({ min: 0, max: 100, unit: "m/s", default: 2.2 }),
  acceleration: rule.number({ min: 0.1, max: 1000, unit: "m/s²", default: 45 }),
  braking: rule.number({ min: 0.1, max: 1000, unit: "m/s²", default: 35 }),
  airAcceleration: rule.number({ min: 0, max: 1000, unit: "m/s²", default: 12 }),
  jumpHeight: rule.number({ min: 0, max: 50, unit: "m", default: 1.1 }),
  coyoteTime: rule.number({ min: 0, max: 0.5, unit: "s", default: 0.1 }),
  jumpBufferTime: rule.number({ min: 0, max: 0.5, unit: "s", default: 0.1 }),
  stepHeight: rule.number({ min: 0, max: 5, unit: "m", default: 0.35 }),
  slopeLimit: rule.number({ min: 0, max: 80, unit: "degrees", default: 45 }),
  maxFallSpeed: rule.number({ min: 1, max: 200, unit: "m/s", default: 55 }),
};
