import type { Corrections } from "./corrections.ts";
import type { Monitor } from "./monitor.ts";
import { clientsPanel, connectionsPanel, linkPanel } from "./network_panels.ts";
import { centimetres, limited, type Panel, printable, row } from "./panel.ts";
import { focusPanel, islandPanel, pawnPanel } from "./pawn_panels.ts";
import type { Refusal } from "./request_log.ts";
import { PHASES, type Timings } from "./timings.ts";

/** Every panel of the present level. */
export function panelsOf(monitor: Monitor): Panel[] {
  const { room, details } = monitor, stats = room.stats();
  // A closed room's physics world may have been freed, and the other panels read it.
  if (room.status === "closed") return [linkPanel(monitor, stats)];

  const panels = [pawnPanel(monitor), focusPanel(monitor), linkPanel(monitor, stats)];
  if (room.isHost) panels.push(clientsPanel(monitor, stats));
  else if (room.prediction) panels.push(islandPanel(monitor));
  if (!details) return panels;

  panels.push(connectionsPanel(monitor, stats), timingsPanel(monitor, details.timings));
  return room.ropes ? [...panels, ropesPanel(monitor, details.corrections)] : panels;
}

export function refusalLine({ serial, verb, reason }: Refusal): string {
  return printable(`#${serial} ${verb}: ${reason}`);
}

function timingsPanel({ second }: Monitor, { byPhase, slowest }: Timings): Panel {
  const rows = PHASES.map((phase) => {
    const series = byPhase.of(phase), feature = slowest.get(phase);
    return {
      ...row(feature ? `${phase} (${feature})` : phase, `${series.mean(second).toFixed(2)} ms`),
      graph: { values: series.values, scale: 1 },
    };
  });
  return { title: "Timings", side: "left", note: "a tick, and who takes most", rows };
}

function ropesPanel({ room, settings }: Monitor, { byRope }: Corrections): Panel {
  const { ropes, awake, corrections } = room.ropes!.stats();
  const corrected = [...byRope].map(([rope, { error }]) => ({
    ...row(`rope #${rope}`, `off by ${centimetres(error)}`),
    tone: "poor" as const,
  }));

  return {
    title: "Ropes",
    side: "left",
    note: `${awake} of ${ropes} awake`,
    rows: [row("corrections", corrections), ...limited(corrected, settings.maxRows)],
  };
}
