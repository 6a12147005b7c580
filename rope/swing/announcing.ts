import type { Emitter, PawnId } from "../../common/mod.ts";
import type { SwingEnding, SwingEvents, SwingKind } from "./api.ts";

/** One way of holding a line, as far as its events go. */
interface Announced {
  on(name: "began", listener: (event: { pawn: PawnId }) => void): unknown;
  on(name: "ended", listener: (event: { pawn: PawnId; reason: SwingEnding }) => void): unknown;
}

interface Spell {
  readonly kind: SwingKind;
  reason?: SwingEnding;
}

/**
 * Merges the events of each kind into one run, in which a pawn's starts and ends alternate. An owner
 * can hear of one kind's start before another's end, since one is predicted and the other is the
 * host's word. That start then waits its turn.
 */
export function announceAsOne(
  events: Emitter<SwingEvents>,
  kinds: readonly (readonly [SwingKind, Announced])[],
): void {
  /** Listeners have heard the start of the first, and nothing of the rest. */
  const queues = new Map<PawnId, Spell[]>();

  function begin(pawn: PawnId, kind: SwingKind): void {
    const queue = queues.get(pawn) ?? [];
    queues.set(pawn, queue);
    if (queue.push({ kind }) === 1) events.emit("mounted", { pawn, kind });
  }

  function end(pawn: PawnId, kind: SwingKind, reason: SwingEnding): void {
    const queue = queues.get(pawn)!, index = queue.findLastIndex((spell) => spell.kind === kind);
    if (index > 0 && reason === "undone") queue.splice(index, 1);
    else queue[index].reason = reason;

    while (queue[0]?.reason) {
      events.emit("dismounted", { pawn, kind: queue[0].kind, reason: queue[0].reason });
      queue.shift();
      if (queue[0]) events.emit("mounted", { pawn, kind: queue[0].kind });
    }
    if (queue.length === 0) queues.delete(pawn);
  }

  for (const [kind, source] of kinds) {
    source.on("began", ({ pawn }) => begin(pawn, kind));
    source.on("ended", ({ pawn, reason }) => end(pawn, kind, reason));
  }
}
