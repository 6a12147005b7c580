import type { Field } from "./field.ts";
import { choice } from "./scalars.ts";

/** A button on one tick. It is `pressed` on exactly one tick for each press, however brief. */
export type Button = "up" | "pressed" | "held";

/** An input that the game sets as true or false, and that a step reads as a `Button`. */
export function button(): Field<Button> {
  return { ...choice(["up", "pressed", "held"]), signature: "button" };
}

export function isButton(field: Field<unknown>): boolean {
  return field.signature === "button";
}
