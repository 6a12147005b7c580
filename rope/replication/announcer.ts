import { Emitter } from "../../common/mod.ts";
import type { RopeId } from "../../common/mod.ts";
import type { RopeEvents, RopeInfo } from "../api.ts";
import type { Anchor } from "../places.ts";
import { anchorOf } from "../path/stops.ts";
import type { RopeRow, RopeState } from "../state.ts";

export function infoOf(state: RopeState, rope: RopeId, row: RopeRow): RopeInfo {
  const { preset, segments, stops } = row, { mode, radius } = state.settings.presets[preset];
  const [from, to] = [row.from, row.to].map((end): Anchor =>
    end.kind === "rope" ? { kind: "rope", rope: end.rope, at: end.at } : end
  );
  const info = { preset, mode, radius, length: state.lengthOf(rope), segments, from, to };
  if (stops.length === 0) return info;

  const through = stops.flatMap((stop) => stop.kind === "pulley" ? anchorOf(stop) : []);
  const heldAt = stops.flatMap((stop) => stop.kind === "pulley" ? [] : stop.at);
  return { ...info, ...through.length > 0 && { through }, ...heldAt.length > 0 && { heldAt } };
}

/** Derives the ropes' events from what the host has sent. */
export function announceRopes(state: RopeState): Emitter<RopeEvents> {
  const { net, rows, cuts } = state;
  const events = new Emitter<RopeEvents>(net.log, ["spawned", "cut", "anchor-lost", "removed"]);

  rows.on(
    "added",
    ({ id, row }) => events.emit("spawned", { rope: id, info: infoOf(state, id, row) }),
  );
  rows.on("removed", ({ id, row: { expires } }) => {
    const isLoose = expires !== null && net.tick >= expires;
    events.emit("removed", {
      rope: id,
      reason: cuts.has(id) ? "cut" : isLoose ? "loose" : "removed",
    });
  });
  state.wasCut.on(({ first, second, ...cut }) =>
    events.emit("cut", { ...cut, pieces: [first, second] })
  );
  state.anchorLost.on((event) => events.emit("anchor-lost", event));
  return events;
}
