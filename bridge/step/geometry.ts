// Where the points of a pawn are, given its pose.

import { vec, type Vec3 } from "../../common/mod.ts";
import type { ConvexShape } from "../../physics/mod.ts";
import type { Look, PawnInfo } from "../pawn.ts";
import type { CharacterSettings } from "../bridges/character/settings.ts";

/** How far the eyes are below the top of the head, as a share of the standing height. */
const FOREHEAD = 0.1;

/** The unit vector that a view looks along. */
export function directionOf({ yaw, pitch }: Look): Vec3 {
  const level = Math.cos(pitch);
  return { x: -Math.sin(yaw) * level, y: Math.sin(pitch), z: -Math.cos(yaw) * level };
}

/** Turns an offset given for a pawn that faces -Z, to one that faces along `yaw`. */
export function turned(offset: Vec3, yaw: number): Vec3 {
  const sine = Math.sin(yaw), cosine = Math.cos(yaw);
  return {
    x: offset.x * cosine + offset.z * sine,
    y: offset.y,
    z: offset.z * cosine - offset.x * sine,
  };
}

export function socketOf(
  info: PawnInfo,
  name: string,
  pose: { position: Vec3; yaw: number },
): Vec3 {
  const offset = info.sockets.find((socket) => socket.name === name)?.offset ?? vec.ZERO;
  return vec.add(pose.position, turned(offset, pose.yaw));
}

export function eyeHeight(info: PawnInfo, mode: string, character: CharacterSettings): number {
  if (info.shape) return 0;
  return heightOf(mode, character) - character.height * FOREHEAD;
}

function heightOf(mode: string, { radius, height, crouchHeight }: CharacterSettings): number {
  return Math.max(2 * radius, mode === "crouching" ? Math.min(crouchHeight, height) : height);
}

export function shapeOf(
  info: PawnInfo,
  character: CharacterSettings,
  mode = "",
): { shape: ConvexShape; rise: number } {
  const { radius } = character, height = heightOf(mode, character);
  return info.shape
    ? { shape: info.shape, rise: 0 }
    : { shape: { kind: "capsule", radius, height }, rise: height / 2 };
}

/** The sockets that every pawn has. A simple pawn has no body to hang them on, so they stay close. */
export function standardSockets(
  isSimple: boolean,
  { radius, height }: CharacterSettings,
): Record<string, Vec3> {
  if (isSimple) return { hand: vec.of(0, 0, -1), overhead: vec.of(), waist: vec.of() };
  return {
    hand: vec.of(0, height * 0.6, -(radius + 0.55)),
    overhead: vec.of(0, height + 0.2, 0),
    waist: vec.of(0, height * 0.55, 0),
  };
}
