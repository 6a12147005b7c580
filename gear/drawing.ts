import { clamp, type PawnId, quat, vec } from "../common/mod.ts";
import { TICK_SECONDS } from "../net/mod.ts";
import type { GearView } from "./api.ts";
import { bladeOf, gripAt, weaponOf } from "./blade.ts";
import type { Move } from "./graph.ts";
import type { GearState } from "./state.ts";

/** What a pawn wields, placed on the pawn as it is drawn. */
export function viewGear(state: GearState, pawn: PawnId, out = blankView()): GearView | undefined {
  const view = state.pawns.view(pawn);
  if (!view) return undefined;

  const loadout = state.loadout.current(pawn), active = state.active(loadout);
  const { move, ticks } = drawnMove(state, pawn);
  const weapon = weaponOf(active, move?.graph ?? state.graph(loadout));
  const grip = move ? gripAt(move.definition, weapon, ticks * TICK_SECONDS) : weapon.rest;
  const blade = bladeOf(view, grip, weapon.length);

  vec.copy(blade.position, out.position);
  quat.copy(blade.rotation, out.rotation);
  vec.copy(blade.tip, out.tip);
  out.tool = active?.tool.build.base ?? null;
  out.move = move?.id ?? null;
  out.progress = move ? ticks / move.length : 0;
  out.striking = !!move?.hitboxes.some(({ active }) =>
    ticks >= active.first && ticks <= active.last + 1
  );
  return out;
}

/** This player's own move is in the predicted present; any other is on the drawn clock. */
function drawnMove(state: GearState, pawn: PawnId): { move?: Move; ticks: number } {
  const { net, pawns, catalogue } = state;
  const own = pawn === pawns.own ? pawns.seam.read(pawn) : undefined;
  const move = own ? state.running(own) : catalogue.moves[state.moving.current(pawn)?.move ?? -1];
  if (!move) return { ticks: 0 };

  const ticks = own
    ? own.get(state.progress).elapsed - 1 + net.frameBlend
    : net.drawTick + 1 - (state.starts.get(pawn)?.tick ?? net.tick);
  return { move, ticks: clamp(ticks, 0, move.length) };
}

function blankView(): GearView {
  return {
    position: vec.of(),
    rotation: { x: 0, y: 0, z: 0, w: 1 },
    tip: vec.of(),
    tool: null,
    move: null,
    progress: 0,
    striking: false,
  };
}
