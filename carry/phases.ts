import type { BodyId } from "../common/mod.ts";
import type { CarryEvents, CarryPhase } from "./api.ts";
import type { Drawing } from "./drawing.ts";
import type { CarriedBodies } from "./holds.ts";
import type { CarryState } from "./state.ts";

/**
 * Announces each change of phase once, whether this player predicted it or the host told of it.
 * Returns the way to read a phase as this peer shows it.
 */
export function announcePhases(
  { net, carryables }: CarryState,
  holds: CarriedBodies,
  drawing: Drawing,
  emit: (event: CarryEvents["phase-changed"]) => void,
): (body: BodyId) => CarryPhase | undefined {
  const announced = new Map<BodyId, CarryPhase>();
  /** Those whose phase was a prediction when last looked at, and so may change with time alone. */
  const predicted = new Set<BodyId>();

  function phaseOf(body: BodyId): CarryPhase | undefined {
    const told = carryables.get(body)?.phase;
    if (told === undefined) return undefined;
    if (holds.holdersOf(body).length > 0) return "held";
    return drawing.predictedPhase(body) ?? (told === "held" ? "free" : told);
  }

  function review(body: BodyId): void {
    const phase = phaseOf(body), previous = announced.get(body);
    if (drawing.predictedPhase(body)) predicted.add(body);
    else predicted.delete(body);

    if (phase === undefined) return void announced.delete(body);
    announced.set(body, phase);
    if (previous !== undefined && previous !== phase) emit({ body, phase, previous });
  }

  for (const change of ["added", "changed", "removed"] as const) {
    carryables.on(change, ({ id }) => review(id));
  }
  holds.activity.on("began", ({ row }) => review(row.body));
  holds.activity.on("ended", ({ row }) => review(row.body));
  net.step("finish", {
    client: () => predicted.size > 0 && net.defer(() => predicted.forEach((body) => review(body))),
  });
  return phaseOf;
}
