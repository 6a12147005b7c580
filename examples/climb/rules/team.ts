// On the host: who has a pawn, and the ropes that chain those pawns together.

import type { Net, PawnId, PhysicsWorld, PlayerId, RopeId, Vec3 } from "ropekit";
import { footingBeside } from "./footing.ts";
import type { Kit } from "./kit.ts";

/** In m: the rope between two neighbours. */
export const ROPE_LENGTH = 3;

/** In m a tick: how fast a longer rope, tied where somebody left, is taken in. */
const TAKING_IN = 0.02;

/** In m: between climbers who are put down side by side. */
const SPACING = 1.3;

/** The climbers, in their order on the rope. */
export function teamOf({ pawns }: Pick<Kit, "pawns">): PawnId[] {
  return [...pawns.ids()].sort((a, b) => a - b);
}

/** The climbers of a save who are not back. They keep their places on the rope, and hold it. */
export function awaitedOf(net: Net, { pawns }: Pick<Kit, "pawns">): PlayerId[] {
  return net.players.waiting().map(({ id }) => id).filter((id) => pawns.of(id) !== null);
}

/** Gives a pawn to each player who has the level, and takes it from one who is lost or cannot load. */
export function muster(net: Net, kit: Kit, terrain: PhysicsWorld, camp: Vec3): void {
  const { levels, pawns } = kit, isSettingOut = teamOf(kit).length === 0;
  const climbers = net.players.list().map(({ id }) => id).filter((player) =>
    net.players.get(player)?.status !== "lost" && levels.statusOf(player) === "ready"
  );

  for (const pawn of teamOf(kit)) {
    const { player } = pawns.get(pawn)!;
    const isGone = player === null || net.players.get(player)?.status === "lost" ||
      levels.statusOf(player) === "failed";
    if (isGone) pawns.remove(pawn);
  }

  climbers.forEach((player, index) => {
    if (pawns.of(player) !== null) return;

    const last = isSettingOut ? undefined : teamOf(kit).at(-1);
    if (last === undefined) {
      return void pawns.spawn({ player, position: placeAt(camp, index, climbers.length), yaw: 0 });
    }

    // A latecomer ties on at the end, once whoever is there has firm ground to share.
    const view = pawns.view(last)!, others = teamOf(kit).map((pawn) => pawns.view(pawn)!.position);
    const position = view.mode === "falling" ? undefined : footingBeside(terrain, view, others);
    if (position) pawns.spawn({ player, position, yaw: view.yaw });
  });
}

/** Puts everyone back at a camp. They are roped afresh. */
export function regroup(kit: Kit, camp: Vec3): void {
  for (const { rope } of linksOf(kit)) kit.ropes.remove(rope);
  teamOf(kit).forEach((pawn, index, { length }) => {
    kit.pawns.teleport(pawn, placeAt(camp, index, length), { yaw: 0 });
  });
}

/** Keeps one rope between each pair of neighbours, and no other. */
export function ropeUp(kit: Kit): void {
  const { pawns, ropes } = kit, team = teamOf(kit), roped = new Set<PawnId>();

  for (const { rope, from, to, length } of linksOf(kit)) {
    if (from === null || to === null || team[team.indexOf(from) + 1] !== to) {
      ropes.remove(rope);
      continue;
    }
    roped.add(to);
    if (length > ROPE_LENGTH) ropes.setLength(rope, Math.max(ROPE_LENGTH, length - TAKING_IN));
  }

  team.slice(1).forEach((to, index) => {
    if (roped.has(to)) return;
    const from = team[index], [a, b] = [from, to].map((pawn) => pawns.socket(pawn, "waist")!);
    const length = Math.max(ROPE_LENGTH, Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z));
    ropes.spawn({ preset: "lifeline", from: { pawn: from }, to: { pawn: to }, length });
  });
}

interface Link {
  readonly rope: RopeId;
  readonly from: PawnId | null;
  readonly to: PawnId | null;
  readonly length: number;
}

function linksOf({ ropes }: Kit): Link[] {
  return [...ropes.ids()].flatMap((rope) => {
    const { preset, length, ...info } = ropes.get(rope)!;
    const [from, to] = [info.from, info.to].map((end) => end.kind === "pawn" ? end.pawn : null);
    return preset === "lifeline" ? [{ rope, from, to, length }] : [];
  });
}

function placeAt({ x, y, z }: Vec3, index: number, count: number): Vec3 {
  return { x: x + (index - (count - 1) / 2) * SPACING, y: y + 0.05, z };
}
