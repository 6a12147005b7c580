// An input frame as features read it.

import type { PlayerId } from "../../common/mod.ts";
import type { Button } from "../schema/button.ts";

/** One player's input frame, as it is being run. */
export interface Turn {
  /** Whose it is. */
  readonly player: PlayerId;
  /** Its number. It repeats while the host stands in for a silent player. */
  readonly frame: number;
  /** `host` is the truth. A client runs its own frame once to `predict`, and may `replay` it. */
  readonly role: "host" | "predict" | "replay";
  /** Whether the player's own machine has already let this frame's requests through. */
  readonly vetted: boolean;
  /** The tick that the player was seeing. */
  readonly viewTick: number;
  /** What the player gave for one declared input. */
  read<T>(input: Input<T>): T;
}

/** What a game passes for an input: any of its fields, with buttons as true or false. */
export type InputChange<T> = {
  readonly [Name in keyof T]?: [T[Name], Button] extends [Button, T[Name]] ? boolean : T[Name];
};

/** A declared part of the input frame. */
export interface Input<T> {
  /** What a silent player is taken to give. */
  readonly neutral: T;
  /** Sets this player's input. Each field holds until it is set again. */
  set(change: InputChange<T>): void;
}
