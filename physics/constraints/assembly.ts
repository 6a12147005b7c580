import type { Constraint } from "./constraint.ts";
import type { TiedBody } from "./tied_body.ts";

/** Bodies that joints make one thing of, such as a cart or a ragdoll. */
export type Assembly = readonly TiedBody[];

/** Those of two bodies or more. */
export function findAssemblies(constraints: readonly Constraint[]): Assembly[] {
  const assemblyOf = new Map<TiedBody, TiedBody[]>();
  for (const { isJoint, nodes: [{ load: first }, { load: second }] } of constraints) {
    if (!isJoint || !first || !second) continue;
    const kept = assemblyOf.get(first) ?? [first], joining = assemblyOf.get(second) ?? [second];
    if (kept === joining) continue;
    kept.push(...joining);
    for (const body of [first, ...joining]) assemblyOf.set(body, kept);
  }
  return [...new Set(assemblyOf.values())];
}

/** A rope slows all that hangs from it, and not just the part that it is tied to. */
export function shareDrag(assembly: Assembly): void {
  let drag = -1;
  for (const body of assembly) drag = Math.max(drag, body.drag);
  for (const body of assembly) body.drag = drag;
}
