import { describe, RopekitError } from "../common/mod.ts";
import type { Problem } from "./api.ts";

/** A problem whose reason is known more narrowly. */
export type ProblemOf<Reason extends Problem["reason"]> = Problem & { readonly reason: Reason };

export function problem<Reason extends Problem["reason"]>(
  reason: Reason,
  entry: string,
  value: unknown,
  complaint: string,
): ProblemOf<Reason> {
  return { reason, entry, message: `${entry} is ${describe(value)}, ${complaint}.` };
}

/** Runs a rule over data from outside. What it would throw is given as a `malformed` problem. */
export function shapeOf<T>(root: string, read: () => T): T | ProblemOf<"malformed"> {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof RopekitError)) throw error;
    // A rule's message starts with the path of what it refuses.
    const [path] = error.message.split(" ");
    return {
      reason: "malformed",
      entry: path.startsWith(root) ? path : root,
      message: error.message,
    };
  }
}

export function isProblem(value: object): value is Problem {
  return "reason" in value;
}

/** For a call that throws rather than refuses. */
export function errorOf(call: string, { message }: Problem): RopekitError {
  return new RopekitError("invalid-value", `${call}: ${message}`);
}
