import { readOptions, vec, type Vec3 } from "../../common/mod.ts";
import { characterRules, type CharacterSettings } from "../../bridge/bridges/character/settings.ts";
import {
  type CharacterInput,
  type CharacterResult,
  type CharacterState,
  stepCharacter,
} from "../../bridge/bridges/character/step.ts";
import type { Queries } from "../../physics/mod.ts";

export const EAST = { move: { x: 1, z: 0 } };
export const WEST = { move: { x: -1, z: 0 } };

const IDLE: CharacterInput = {
  move: { x: 0, z: 0 },
  jump: false,
  sprint: false,
  crouch: false,
  speedFactor: 1,
};

/** A character stepped at 60 Hz, with its state rounded between ticks as the wire rounds it. */
export class Walker {
  state: CharacterState;
  last!: CharacterResult;
  readonly settings: CharacterSettings;

  constructor(
    readonly world: Queries,
    position = vec.of(),
    settings: Partial<CharacterSettings> = {},
  ) {
    this.settings = readOptions("character", characterRules, settings);
    this.state = {
      position,
      velocity: vec.of(),
      grounded: false,
      crouched: false,
      coyoteTicks: 0,
      jumpBufferTicks: 0,
    };
    this.run(1);
  }

  get position(): Vec3 {
    return this.state.position;
  }

  /** How deep it is in anything, in metres. */
  get depth(): number {
    const { radius, crouchHeight } = this.settings;
    const height = this.state.crouched ? crouchHeight : this.settings.height;
    const centre = vec.addScaled(this.position, vec.UP, height / 2);
    return this.world.overlaps({ kind: "capsule", radius, height }, centre)[0]?.depth ?? 0;
  }

  /** Returns the state after each tick. */
  run(ticks: number, input: Partial<CharacterInput> = {}): CharacterState[] {
    return Array.from({ length: ticks }, () => {
      this.last = stepCharacter(
        this.state,
        { ...IDLE, ...input },
        this.world,
        this.settings,
        1 / 60,
        9.81,
      );
      const { position, velocity } = this.last.state;
      return this.state = {
        ...this.last.state,
        position: round(position, 8192),
        velocity: round(velocity, 1024),
      };
    });
  }
}

function round({ x, y, z }: Vec3, steps: number): Vec3 {
  const nearest = (value: number) => Math.round(value * steps) / steps + 0;
  return vec.of(nearest(x), nearest(y), nearest(z));
}
