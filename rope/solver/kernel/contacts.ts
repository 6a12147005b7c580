// Each row's short list of contacts. A contact is a plane that one point of a segment may not cross.

import * as at from "./layout.ts";
import { float, type Int, int, setFloat, setInt } from "./memory.ts";

/** In m: surfaces this close count as one. */
const SAME_SURFACE = 0.0005;

export function rowOf(rope: Int, index: Int): Int {
  return rope + at.HEADER + index * at.ROW;
}

export function contactsOf(rope: Int, index: Int): Int {
  return at.CONTACTS + (rope & (at.FIELD - 1)) + index * at.CONTACT_ROW;
}

/** The address just past a list's last contact. */
export function endOf(list: Int): Int {
  return list + at.FIRST_CONTACT + int(list + at.CONTACT_COUNT) * at.CONTACT;
}

/** The dot product of the three fields at `address` with x, y, z. */
export function dotWith(address: Int, x: number, y: number, z: number): number {
  return float(address) * x + float(address + 16) * y + float(address + 32) * z;
}

/**
 * Finds a place in `list` for a contact with this normal and gap, or returns 0 if it adds nothing.
 * A particle needs no contact with a surface that lies behind another contact's plane, which is
 * what keeps a rope from catching on the seams of a mesh or of a tiled floor.
 */
export function claimContact(
  list: Int,
  isParticle: boolean,
  x: number,
  y: number,
  z: number,
  gap: number,
  radius: number,
): Int {
  const end = endOf(list);
  let hidden = 0;
  let farthest = 0;
  let farthestGap = gap;

  for (let contact = list + at.FIRST_CONTACT; contact < end; contact += at.CONTACT) {
    const otherGap = float(contact + at.GAP);
    if (isParticle && float(contact + at.SHARE) === 0) {
      const alike = dotWith(contact + at.NORMAL, x, y, z);
      const mine = gap + radius, theirs = otherGap + radius;
      const isSolid = alike > 0.99 || (mine > 0 && theirs > 0);
      if (isSolid && mine >= theirs && mine * alike >= theirs - SAME_SURFACE) return 0;
      if (isSolid && theirs > mine && theirs * alike >= mine - SAME_SURFACE) hidden = contact;
    }
    if (otherGap > farthestGap) {
      farthest = contact;
      farthestGap = otherGap;
    }
  }

  if (hidden !== 0) return hidden;
  const count = int(list + at.CONTACT_COUNT);
  if (count === at.MOST_CONTACTS) return farthest;
  setInt(list + at.CONTACT_COUNT, count + 1);
  return end;
}

/** Whether one plane holds both ends of a segment off the surface point x, y, z. */
export function isShielded(rope: Int, index: Int, x: number, y: number, z: number): boolean {
  const here = contactsOf(rope, index), next = here + at.CONTACT_ROW;
  const position = rowOf(rope, index) + at.POSITION;

  for (let a = here + at.FIRST_CONTACT; a < endOf(here); a += at.CONTACT) {
    if (float(a + at.SHARE) !== 0) continue;
    const nx = float(a + at.NORMAL), ny = float(a + at.NORMAL + 16), nz = float(a + at.NORMAL + 32);
    const height = dotWith(position, nx, ny, nz) - float(a + at.GAP);
    if (nx * x + ny * y + nz * z > height - float(rope + at.RADIUS) + SAME_SURFACE) continue;

    for (let b = next + at.FIRST_CONTACT; b < endOf(next); b += at.CONTACT) {
      if (float(b + at.SHARE) !== 0 || dotWith(b + at.NORMAL, nx, ny, nz) < 0.999) continue;
      const nextHeight = dotWith(position + at.ROW, nx, ny, nz) - float(b + at.GAP);
      if (nextHeight > height - 4 * SAME_SURFACE) return true;
    }
  }
  return false;
}

/** Shortens the velocities, taken as whole moves, so that they cross no contact's plane. */
export function clipMoves(rope: Int): void {
  for (let index = 0; index <= int(rope + at.SEGMENTS); index++) {
    const list = contactsOf(rope, index), row = rowOf(rope, index);

    for (let contact = list + at.FIRST_CONTACT; contact < endOf(list); contact += at.CONTACT) {
      const normal = contact + at.NORMAL;
      const x = float(normal), y = float(normal + 16), z = float(normal + 32);
      const b = float(contact + at.SHARE), a = 1 - b;
      const move = row + at.VELOCITY, nextMove = move + at.ROW;
      const depth = -Math.max(float(contact + at.GAP), 0) -
        a * dotWith(move, x, y, z) - b * dotWith(nextMove, x, y, z);
      if (depth <= 0) continue;

      const aFree = float(row + at.INVERSE_MASS) > 0 ? a : 0.0;
      const bFree = float(row + at.ROW + at.INVERSE_MASS) > 0 ? b : 0.0;
      const scale = depth / (aFree * aFree + bFree * bFree + 1e-9);
      for (let axis = 0; axis < 48; axis += 16) {
        setFloat(move + axis, float(move + axis) + aFree * scale * float(normal + axis));
        setFloat(nextMove + axis, float(nextMove + axis) + bFree * scale * float(normal + axis));
      }
    }
  }
}
