// Where a blade is. It is pure, and reads nothing that is drawn, so sweeps and renderers agree.

import { lerp, type Pose, quat, vec, type Vec3, wrapAngle } from "../common/mod.ts";
import type { Owned } from "./catalogue.ts";
import type { Grip } from "./definitions.ts";
import type { Graph, Hitbox } from "./graph.ts";
import { DEFAULT_GRIP } from "./settings.ts";
import type { Viewpoint } from "./state.ts";

/** Its position is the hilt. */
export interface Blade extends Pose {
  tip: Vec3;
}

/** What a pawn swings. */
export interface Weapon {
  readonly rest: Required<Grip>;
  /** In metres. */
  readonly length: number;
}

/** Keys, and the seconds by which the blade is back at rest. */
type Swing = Pick<Hitbox, "blade" | "duration">;

const RIGHT = { x: 1, y: 0, z: 0 }, AHEAD = { x: 0, y: 0, z: -1 };

/** The most poses between two keys of one sweep. It bounds the work however wild the move. */
const MAX_POSES = 128;

export function weaponOf(active: Owned | undefined, graph: Graph | undefined): Weapon {
  const length = active?.definition.moveset ? active.tool.stats.reach : graph?.reach ?? 0;
  return { rest: active?.definition.rest ?? DEFAULT_GRIP, length };
}

export function gripAt(
  { blade, duration }: Swing,
  { rest }: Weapon,
  seconds: number,
): Required<Grip> {
  const moment = Math.min(seconds, duration);
  const from = blade.findLast(({ at }) => at <= moment) ?? { ...rest, at: 0 };
  const to = blade.find(({ at }) => at > moment) ?? { ...rest, at: duration };
  const share = to.at > from.at ? (moment - from.at) / (to.at - from.at) : 0;

  return {
    hilt: vec.lerp(from.hilt, to.hilt, share),
    yaw: lerp(from.yaw, to.yaw, share),
    pitch: lerp(from.pitch, to.pitch, share),
    roll: lerp(from.roll, to.roll, share),
  };
}

export function bladeOf(view: Viewpoint, grip: Required<Grip>, length: number): Blade {
  const facing = turn(view.yaw, view.pitch);
  const held = quat.multiply(turn(grip.yaw, grip.pitch), quat.fromAxisAngle(AHEAD, grip.roll));
  const position = vec.add(view.eye, quat.rotate(facing, grip.hilt));
  const rotation = quat.multiply(facing, held);
  return { position, rotation, tip: vec.addScaled(position, quat.rotate(rotation, AHEAD), length) };
}

/**
 * The blade's poses from one moment of a move to another, both included, while the pawn goes from
 * one viewpoint to another. No point of it travels more than `spacing` from one to the next.
 */
export function bladePath(
  swing: Swing,
  weapon: Weapon,
  from: Viewpoint & { readonly at: number },
  to: Viewpoint & { readonly at: number },
  spacing: number,
): Blade[] {
  const turned = wrapAngle(to.yaw - from.yaw);
  function poseAt(seconds: number): Blade {
    const share = (seconds - from.at) / (to.at - from.at);
    const view = {
      eye: vec.lerp(from.eye, to.eye, share),
      yaw: from.yaw + turned * share,
      pitch: lerp(from.pitch, to.pitch, share),
    };
    return bladeOf(view, gripAt(swing, weapon, seconds), weapon.length);
  }

  const corners = [...swing.blade.map(({ at }) => at), swing.duration]
    .filter((at) => at > from.at && at < to.at);
  const path = [poseAt(from.at)];
  let start = from.at;

  for (const end of [...new Set(corners), to.at]) {
    const a = gripAt(swing, weapon, start), b = gripAt(swing, weapon, end);
    const arm = weapon.length + Math.max(vec.length(a.hilt), vec.length(b.hilt));
    const byPawn = vec.distance(from.eye, to.eye) +
      (Math.abs(turned) + Math.abs(to.pitch - from.pitch)) * arm;
    const byMove = vec.distance(a.hilt, b.hilt) +
      (Math.abs(b.yaw - a.yaw) + Math.abs(b.pitch - a.pitch)) * weapon.length;

    const travel = byMove + byPawn * (end - start) / (to.at - from.at);
    const poses = Math.min(MAX_POSES, Math.max(1, Math.ceil(travel / spacing)));
    for (let pose = 1; pose <= poses; pose++) path.push(poseAt(lerp(start, end, pose / poses)));
    start = end;
  }
  return path;
}

function turn(yaw: number, pitch: number) {
  return quat.multiply(quat.fromAxisAngle(vec.UP, yaw), quat.fromAxisAngle(RIGHT, pitch));
}
