// Where the points of a pawn are, given its pose.

import { vec, type Vec3 } from "../../common/mod.ts";
import type { ConvexShape, Queries, QueryFilter } from "../../physics/mod.ts";
import type { Look, PawnInfo } from "../pawn.ts";
import type { CharacterSettings } from "../bridges/character/settings.ts";
import { slide } from "../bridges/character/slide.ts";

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

/** A shape that is about `by` metres larger on every side. It may be a little less than zero. */
export function grown(shape: ConvexShape, by: number): ConvexShape {
  const wider = (half: number) => Math.max(half + by, half / 2);
  if (shape.kind === "hull") {
    const outward = (point: Vec3) => vec.scale(vec.normalize(point), wider(vec.length(point)));
    return { ...shape, points: shape.points.map(outward) };
  }
  if (shape.kind === "box") {
    const { x, y, z } = vec.scale(shape.size, 0.5);
    return { ...shape, size: vec.scale(vec.of(wider(x), wider(y), wider(z)), 2) };
  }
  const radius = wider(shape.radius);
  return shape.kind === "sphere"
    ? { ...shape, radius }
    : { ...shape, radius, height: 2 * wider(shape.height / 2) };
}

/** Where a shape's centre gets to, sliding along what it meets. */
export function slideShape(
  world: Queries,
  shape: ConvexShape,
  centre: Vec3,
  travel: Vec3,
  filter?: QueryFilter,
): Vec3 {
  const sweep = (from: Vec3, by: Vec3) => world.sweep(shape, from, vec.add(from, by), filter);
  return slide({ sweep }, centre, travel).position;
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
