// The debug overlay, at the level that the address names, as in `?overlay=2`.

import { type ConditionedTransport, createOverlay, type Overlay } from "ropekit/overlay";
import { button } from "../shared/page/dom.ts";
import { standingNotice } from "../shared/page/notices.ts";
import type { PlaygroundRoom } from "./level/setup.ts";

/** `cycle` goes from off to each level in turn. Call `warnOfLag` each frame. */
export function addOverlay(
  room: PlaygroundRoom,
  transport: ConditionedTransport | undefined,
): { overlay: Overlay; cycle(): void; warnOfLag(): void } {
  const overlay = createOverlay(room, {
    level: 0,
    transport,
    nameOf: ({ id }) => room.names.of(id),
  });

  function setLevel(level: number): void {
    // First, because the class decides how much room the overlay has.
    document.body.classList.toggle("debugging", level >= 0.5);
    overlay.setLevel(level);
  }

  setLevel(Number(new URLSearchParams(location.search).get("overlay")) || 0);
  // Or it would cover the page that says why.
  room.on("closed", () => setLevel(0));

  return {
    overlay,
    cycle: () => setLevel((overlay.level + 1) % 3),
    warnOfLag: transport ? lagNotice(transport) : () => {},
  };
}

/** The overlay's bad network outlasts the overlay, and would be taken for the real one. */
function lagNotice(transport: ConditionedTransport): () => void {
  const setNotice = standingNotice(button("Turn off", () => transport.setLink({})));

  return () => {
    const { roundTrip, jitter, loss } = transport.conditions;
    const figures = [
      roundTrip > 0 && `${Math.round(roundTrip * 1000)} ms`,
      jitter > 0 && `${Math.round(jitter * 1000)} ms jitter`,
      loss > 0 && `${Math.round(loss * 1000) / 10}% loss`,
    ].filter(Boolean);
    setNotice(figures.length > 0 ? `Artificial lag: ${figures.join(", ")}` : "");
  };
}
