// The debug overlay, at the level that the address names, as in `?overlay=2`.

import { type ConditionedTransport, createOverlay, type Overlay } from "ropekit/overlay";
import type { PlaygroundRoom } from "./level/setup.ts";

/** `cycle` goes from off to each level in turn. */
export function addOverlay(
  room: PlaygroundRoom,
  transport: ConditionedTransport,
): { overlay: Overlay; cycle(): void } {
  const overlay = createOverlay(room, {
    level: 0,
    transport,
    nameOf: ({ id }) => room.names.of(id),
  });

  function setLevel(level: number): void {
    overlay.setLevel(level);
    document.body.classList.toggle("debugging", overlay.level > 0);
  }

  setLevel(Number(new URLSearchParams(location.search).get("overlay")) || 0);
  return { overlay, cycle: () => setLevel((overlay.level + 1) % 3) };
}
