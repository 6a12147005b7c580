// Finds a rope's contacts before it moves: a plane for everything that it could reach in the time
// ahead, so that no speed carries it through.

import { findNear, lookAround, nextLeaf } from "./broad_phase.ts";
import { claimContact, clipMoves, contactsOf, dotWith, isShielded, rowOf } from "./contacts.ts";
import { awayX, awayY, awayZ, distanceTo, larger, side, smaller } from "./distance.ts";
import * as at from "./layout.ts";
import { double, float, type Int, int, setFloat, setInt, truncate } from "./memory.ts";

/** In m: the least by which a rope looks past its expected travel, for what forces add to that. */
const LOOKOUT = 0.03;
/** The share of the fastest particle's travel by which any point may leave its course. */
const SWERVE = 0.5;
/** In m: a gap this small is reported as touching. */
const TOUCHING = 0.005;
/** In m: how much closer than its ends a segment's middle must be to need its own contact. */
const BULGE = 0.0005;

/** Normals whose dot product is below this belong to opposite faces. */
const OPPOSITE = -0.999999;
/** A segment this many times its length is being held open by something. */
const SNAGGED = 1.1;

/** In N/m for each kg of a segment: the pull of a few times a common rope's weight. */
const TAUT = 4000.0;

// The search under way.
let rope = 0;
let radius = 0.0;
/** Seconds since the step began, and seconds to look ahead. */
let elapsed = 0.0, ahead = 0.0;
/** How far the fastest particle travels in that time. */
let travel = 0.0;
/** How far past that it looks: more than `LOOKOUT` in a gale, or in great gravity. */
let lookout = 0.0;
let collider = 0;
let grip = 0.0;
/** The collider's centre, relative to the rope's origin. */
let centreX = 0.0, centreY = 0.0, centreZ = 0.0;
let colliderSpeed = 0.0;

/** Whether any search since `forgetMovers` has met a collider in motion. */
export let hasMovers = false;

// Results: of `toLocal`, of `surfaceAt`, and of `lastInside`.
let localX = 0.0, localY = 0.0, localZ = 0.0;
let surfaceX = 0.0, surfaceY = 0.0, surfaceZ = 0.0;
let isThreaded = false;

export function forgetMovers(): void {
  hasMovers = false;
}

/** Finds all of a rope's contacts, once its reach is measured. */
export function findContacts(which: Int, since: number, seconds: number): void {
  begin(which, since, seconds, accelerationOf(which));
  searchAll();
}

/** Searches again where a segment lies across something: such a contact slides as the rope does. */
export function refreshContacts(which: Int, since: number, seconds: number): void {
  begin(which, since, seconds, accelerationOf(which));
  const segments = int(rope + at.SEGMENTS);

  for (let first = 0; first < segments; first++) {
    let last = first;
    while (last < segments && int(contactsOf(rope, last) + at.SLIDING) !== 0) {
      setInt(contactsOf(rope, last) + at.CONTACT_COUNT, 0);
      last++;
    }
    if (last > first) search(first, last - 1);
    first = last;
  }
}

/** Takes the rope's velocities as whole moves, and shortens those that a collider would stop. */
export function obstruct(which: Int): void {
  begin(which, 0, 1, 0);
  searchAll();
  clipMoves(which);
}

function begin(which: Int, since: number, seconds: number, acceleration: number): void {
  rope = which;
  radius = float(rope + at.RADIUS);
  elapsed = since;
  ahead = seconds;
  travel = Math.sqrt(float(at.FASTEST + (rope & (at.FIELD - 1)))) * seconds;
  lookout = larger(LOOKOUT, acceleration * seconds * seconds);
}

/** What gravity and the wind give a rope that is at rest. */
function accelerationOf(which: Int): number {
  const drag = float(which + at.DRAG), x = float(at.GRAVITY) + drag * float(at.WIND);
  const y = float(at.GRAVITY + 16) + drag * float(at.WIND + 16);
  const z = float(at.GRAVITY + 32) + drag * float(at.WIND + 32);
  return Math.sqrt(x * x + y * y + z * z);
}

function searchAll(): void {
  findNear(rope, radius + lookout + travel);
  search(0, int(rope + at.SEGMENTS));
}

function search(first: Int, last: Int): void {
  const lane = rope & (at.FIELD - 1);
  for (let near = 0; near < int(at.NEAR_COUNT + lane); near++) {
    collider = int(at.NEAR + lane + near * at.FIELD);
    centreX = double(collider + at.CENTRE) - float(rope + at.ORIGIN);
    centreY = double(collider + at.CENTRE + 8) - float(rope + at.ORIGIN + 16);
    centreZ = double(collider + at.CENTRE + 16) - float(rope + at.ORIGIN + 32);
    colliderSpeed = double(collider + at.TOP_SPEED);
    if (colliderSpeed > 0) hasMovers = true;
    grip = Math.sqrt(double(collider + at.ROUGHNESS) * float(rope + at.FRICTION));

    if (int(collider + at.KIND) === at.MESH) searchMesh(first, last);
    else if (last < int(rope + at.SEGMENTS) || !searchFace(last)) searchSolid(first, last);
  }
}

/**
 * A floor or a wall is only a plane to a rope whose whole reach lies over one face of it. That is
 * the commonest case by far, and needs no change of frame. Returns false for any other.
 */
function searchFace(segments: Int): boolean {
  const isBox = int(collider + at.KIND) === at.ROUNDED_BOX && double(collider + at.ROUNDING) === 0;
  if (!isBox || colliderSpeed > 0) return false;
  const min = at.REACH_MIN + (rope & (at.FIELD - 1)), max = min + at.REACH_MAX - at.REACH_MIN;

  // The reach must stick out of the box on one axis only, and be nearest to a face on that axis.
  let nx = 0.0, ny = 0.0, nz = 0.0, height = 0.0, outside = -Infinity, inside = -Infinity;
  for (let axis = 0; axis < 24; axis += 8) {
    const own = collider + at.AXES + axis * 3, half = double(collider + at.HALF + axis);
    const x = double(own), y = double(own + 8), z = double(own + 16);
    const ax = Math.abs(x), ay = Math.abs(y), az = Math.abs(z);
    const centre = x * centreX + y * centreY + z * centreZ;
    const middle = (dotWith(max, x, y, z) + dotWith(min, x, y, z)) / 2 - centre;
    const spread = (dotWith(max, ax, ay, az) - dotWith(min, ax, ay, az)) / 2;
    if (Math.abs(middle) + spread <= half) {
      inside = larger(inside, Math.abs(middle) + spread - half);
      continue;
    }
    if (outside > -Infinity || Math.abs(middle) <= spread) return false;

    outside = Math.abs(middle) - spread - half;
    nx = x * side(middle);
    ny = y * side(middle);
    nz = z * side(middle);
    height = centre * side(middle) + half + radius;
  }
  if (outside <= inside) return false;

  const start = buriedBy(0), end = segments - buriedBy(segments);
  const farthest = lookout + travel, least = lookout + travel * SWERVE;
  const perLongest = 1 / longestOf();
  for (let index = start; index <= end; index++) {
    const row = rowOf(rope, index), gap = dotWith(row + at.POSITION, nx, ny, nz) - height;
    // Far from the face, skip the particles that cannot be near it either.
    if (gap - farthest > 1) index += truncate(smaller((gap - farthest) * perLongest, 256));
    if (gap >= farthest || float(row + at.INVERSE_MASS) === 0) continue;
    if (gap > least && gap > least - dotWith(row + at.VELOCITY, nx, ny, nz) * ahead) continue;
    keepContact(index, 0, nx, ny, nz, gap);
  }
  return true;
}

function searchSolid(first: Int, last: Int): void {
  const segments = int(rope + at.SEGMENTS);
  const longest = longestOf();
  const margin = marginOf(), perLongest = 1 / longest;
  let before = 1e30, beforeX = 0.0, beforeY = 0.0, beforeZ = 0.0;
  let start = -1, end = segments, checked = -1;
  // A hull's mitred faces are opposite even to a segment that only lies across it.
  const isSnagged = int(collider + at.KIND) !== at.HULL &&
    longest > SNAGGED * float(rowOf(rope, 0) + at.REST);

  for (let index = first; index <= last + 1 && index <= segments; index++) {
    toLocal(index);
    const distance = distanceTo(collider, 0, localX, localY, localZ);
    const x = awayX, y = awayY, z = awayZ;

    // No point is nearer than its neighbour by more than the rope between them.
    if (distance > margin + longest) {
      index += truncate(smaller((distance - margin) * perLongest - 1, 256));
      before = 1e30;
      continue;
    }

    if (start < 0) {
      start = buriedBy(0);
      end = segments - buriedBy(segments);
    }
    if (index < start || index > end) continue;

    // The more the normals differ, the nearer the middle can be. Equal ones mean a flat face.
    const unlike = 1 - beforeX * x - beforeY * y - beforeZ * z;
    const isPierced = isSnagged && before < 1e30 && unlike > 1 - OPPOSITE;
    if (isPierced || (distance < 0 && index > checked)) {
      checked = lastInside(index, end);
      if (isPierced || isThreaded) {
        // A particle that has come out may go back in, or each jerk would leave the rope longer.
        index = isSnagged && !isPierced ? checked + 1 : checked;
        before = 1e30;
        continue;
      }
    }
    if (index <= last && distance < margin) addContact(index, 0, x, y, z, distance);

    if (unlike > 0.001 && before < 1e30) {
      const dip = longest * Math.sqrt(unlike / 8);
      if (smaller(before, distance) - dip < margin) searchSegment(index - 1, 0);
    }
    before = distance;
    beforeX = x;
    beforeY = y;
    beforeZ = z;
  }
}

/**
 * Follows the rope from a particle that is inside the collider, to the last one that is. Sets
 * `isThreaded` if two neighbours would leave by opposite faces. Pushing them out would stretch the
 * rope without end and feed it energy, so it is left to run through.
 */
function lastInside(index: Int, end: Int): Int {
  let x = awayX, y = awayY, z = awayZ;
  for (isThreaded = false; index < end; index++) {
    toLocal(index + 1);
    const distance = distanceTo(collider, 0, localX, localY, localZ);
    if (x * awayX + y * awayY + z * awayZ < OPPOSITE) isThreaded = true;
    if (distance >= 0) break;
    x = awayX;
    y = awayY;
    z = awayZ;
  }
  return index;
}

/** How many particles from a pinned end cannot get clear, because the pin is in the collider. */
function buriedBy(end: Int): Int {
  if (!isPinned(end)) return 0;
  toLocal(end);
  const depth = radius - distanceTo(collider, 0, localX, localY, localZ);
  return depth > 0 ? 1 + truncate(smaller(depth / float(rowOf(rope, 0) + at.REST), 256)) : 0;
}

function searchMesh(first: Int, last: Int): void {
  const tree = int(collider + at.DATA);
  const margin = marginOf();

  // Particles come first, because their contacts make most of those between them needless.
  for (let reach = 0; reach < 2; reach++) {
    for (let index = first; index <= last && index + reach <= int(rope + at.SEGMENTS); index++) {
      toLocal(index);
      const x = localX, y = localY, z = localZ;
      toLocal(index + reach);
      lookAround(x, y, z, localX, localY, localZ, margin);

      for (let leaf = nextLeaf(tree, tree); leaf !== 0; leaf = nextLeaf(tree, leaf + at.NODE)) {
        const end = int(leaf + at.ITEMS_END);
        for (let triangle = int(leaf + at.ITEMS); triangle < end; triangle += at.TRIANGLE) {
          if (reach === 1) {
            searchSegment(index, triangle);
          } else {
            const distance = distanceTo(collider, triangle, x, y, z);
            if (distance < margin) addContact(index, 0, awayX, awayY, awayZ, distance);
          }
        }
      }
    }
  }
}

/** Adds a contact where the shape comes closer to a segment's middle than its ends suggest. */
function searchSegment(index: Int, triangle: Int): void {
  toLocal(index);
  const x = localX, y = localY, z = localZ;
  toLocal(index + 1);
  const ex = localX - x, ey = localY - y, ez = localZ - z;

  // The answer stays between `low` and `high`. Each has a distance, a slope and a normal.
  let low = 0.0, lowDistance = distanceTo(collider, triangle, x, y, z);
  let lowX = awayX, lowY = awayY, lowZ = awayZ, lowSlope = awayX * ex + awayY * ey + awayZ * ez;
  let high = 1.0, highDistance = distanceTo(collider, triangle, localX, localY, localZ);
  let highX = awayX, highY = awayY, highZ = awayZ, highSlope = awayX * ex + awayY * ey + awayZ * ez;
  if (isPinned(index) && lowDistance < radius) return;
  if (isPinned(index + 1) && highDistance < radius) return;

  // Look for the nearest point. If that is an end, a fast segment could still swing its middle
  // into an edge, so look for where the distance dips farthest below the line between the ends'.
  const startDistance = lowDistance, rise = highDistance - lowDistance;
  const hasMinimum = lowSlope < 0 && highSlope > 0;
  const margin = marginOf();
  if (!hasMinimum && !outruns(index, radius)) return;
  const slope = hasMinimum ? 0.0 : rise;
  const precision = hasMinimum ? radius / 2 : radius * 2;
  const length = Math.sqrt(ex * ex + ey * ey + ez * ez);

  for (let round = 0; round < 14; round++) {
    // The distance is convex, so it lies above the point where the two tangents cross.
    if (highSlope - lowSlope < 1e-9) break;
    const cross = (lowDistance - highDistance + highSlope * (high - low)) / (highSlope - lowSlope);
    const least = lowDistance + lowSlope * cross;
    if (least > margin || least > startDistance + rise * (low + cross) - BULGE) return;
    if ((high - low) * length < precision) break;

    const middle = (low + high) / 2;
    const distance = distanceTo(
      collider,
      triangle,
      x + ex * middle,
      y + ey * middle,
      z + ez * middle,
    );
    const middleSlope = awayX * ex + awayY * ey + awayZ * ez;
    if (middleSlope < slope) {
      low = middle;
      lowDistance = distance;
      lowSlope = middleSlope;
      lowX = awayX;
      lowY = awayY;
      lowZ = awayZ;
    } else {
      high = middle;
      highDistance = distance;
      highSlope = middleSlope;
      highX = awayX;
      highY = awayY;
      highZ = awayZ;
    }
  }
  if (highSlope - lowSlope < 1e-9) return;

  // Blending the two makes the contact move smoothly, and gives an edge its normal.
  const b = larger(0, smaller(1, (slope - lowSlope) / (highSlope - lowSlope))), a = 1 - b;
  const share = a * low + b * high;
  const nx = a * lowX + b * highX, ny = a * lowY + b * highY, nz = a * lowZ + b * highZ;
  const size = Math.sqrt(nx * nx + ny * ny + nz * nz);
  const distance = a * (lowDistance + lowSlope * (share - low)) +
    b * (highDistance + highSlope * (share - high));

  // Opposite normals mean that the segment runs right through, and no side is the near one.
  if (size < 0.1 || share < 0.001 || share > 0.999 || distance > margin) return;
  // So near to a pin, a push would only lever the segment's other end away, without limit.
  if (isPinned(index) && share * length < radius) return;
  if (isPinned(index + 1) && (1 - share) * length < radius) return;
  addContact(index, share, nx / size, ny / size, nz / size, distance);
}

/** The normal is in the collider's frame. */
function addContact(
  index: Int,
  share: number,
  x: number,
  y: number,
  z: number,
  distance: number,
): void {
  if (isPinned(index) && (share === 0 || isPinned(index + 1))) return;

  const axes = collider + at.AXES;
  const nx = double(axes) * x + double(axes + 24) * y + double(axes + 48) * z;
  const ny = double(axes + 8) * x + double(axes + 32) * y + double(axes + 56) * z;
  const nz = double(axes + 16) * x + double(axes + 40) * y + double(axes + 64) * z;
  const row = rowOf(rope, index), gap = distance - radius;

  // Tension can turn a point towards a surface, but hardly at the rope's whole speed.
  let closing = colliderSpeed - dotWith(row + at.VELOCITY, nx, ny, nz) * (1 - share);
  if (share > 0) closing -= dotWith(row + at.ROW + at.VELOCITY, nx, ny, nz) * share;
  if (gap > lookout + larger(closing, 0) * ahead + travel * SWERVE) return;

  if (share > 0 || colliderSpeed > 0) {
    const px = blend(row + at.POSITION, share) - nx * distance;
    const py = blend(row + at.POSITION + 16, share) - ny * distance;
    const pz = blend(row + at.POSITION + 32, share) - nz * distance;
    if (share > 0 && isShielded(rope, index, px, py, pz)) return;
    surfaceAt(px - centreX, py - centreY, pz - centreZ);
  }

  if (!keepContact(index, share, nx, ny, nz, gap)) return;
  if (share === 0 || gap > TOUCHING + closing * ahead) return;

  // A stale contact does no harm to a slow, light rope. Under load, the least error is a jolt.
  const isTaut = float(row + at.PULL) > TAUT * float(rope + at.SEGMENT_MASS);
  if (isTaut || outruns(index, radius / 2)) setInt(contactsOf(rope, index) + at.SLIDING, 1);
}

/** Stores a contact, unless it adds nothing to the others. The normal is in the world's frame. */
// @inline
function keepContact(
  index: Int,
  share: number,
  nx: number,
  ny: number,
  nz: number,
  gap: number,
): boolean {
  const list = contactsOf(rope, index);
  let contact = list + at.FIRST_CONTACT;
  if (int(list + at.CONTACT_COUNT) === 0) setInt(list + at.CONTACT_COUNT, 1);
  else contact = claimContact(list, share === 0, nx, ny, nz, gap, radius);
  if (contact === 0) return false;

  setFloat(contact + at.NORMAL, nx);
  setFloat(contact + at.NORMAL + 16, ny);
  setFloat(contact + at.NORMAL + 32, nz);
  setFloat(contact + at.SHARE, share);
  setFloat(contact + at.GAP, gap);
  setFloat(contact + at.GRIP, grip);
  setFloat(contact + at.SURFACE, colliderSpeed > 0 ? surfaceX : 0.0);
  setFloat(contact + at.SURFACE + 16, colliderSpeed > 0 ? surfaceY : 0.0);
  setFloat(contact + at.SURFACE + 32, colliderSpeed > 0 ? surfaceZ : 0.0);

  if (gap < TOUCHING) setFloat(rowOf(rope, index) + at.TOUCH, 1 + share);
  return true;
}

/** Whether either end of a segment could travel this far past the collider in the time ahead. */
function outruns(index: Int, distance: number): boolean {
  const velocity = rowOf(rope, index) + at.VELOCITY;
  const fastest = larger(squareOf(velocity), squareOf(velocity + at.ROW));
  return (Math.sqrt(fastest) + colliderSpeed) * ahead > distance;
}

function squareOf(vector: Int): number {
  return dotWith(vector, float(vector), float(vector + 16), float(vector + 32));
}

function longestOf(): number {
  return Math.sqrt(float(at.LONGEST + (rope & (at.FIELD - 1)))) + 1e-6;
}

function marginOf(): number {
  return radius + lookout + travel + colliderSpeed * ahead;
}

function isPinned(index: Int): boolean {
  return float(rowOf(rope, index) + at.INVERSE_MASS) === 0;
}

function blend(address: Int, share: number): number {
  return float(address) + (float(address + at.ROW) - float(address)) * share;
}

/** The collider's velocity at an offset from its centre. */
function surfaceAt(x: number, y: number, z: number): void {
  const linear = collider + at.LINEAR, angular = collider + at.ANGULAR;
  surfaceX = double(linear) + double(angular + 8) * z - double(angular + 16) * y;
  surfaceY = double(linear + 8) + double(angular + 16) * x - double(angular) * z;
  surfaceZ = double(linear + 16) + double(angular) * y - double(angular + 8) * x;
}

/** A particle in the collider's frame, allowing for how far that has moved in this step. */
function toLocal(index: Int): void {
  const position = rowOf(rope, index) + at.POSITION;
  let x = float(position) - centreX;
  let y = float(position + 16) - centreY;
  let z = float(position + 32) - centreZ;
  if (colliderSpeed > 0) {
    surfaceAt(x, y, z);
    x -= surfaceX * elapsed;
    y -= surfaceY * elapsed;
    z -= surfaceZ * elapsed;
  }

  const axes = collider + at.AXES;
  localX = double(axes) * x + double(axes + 8) * y + double(axes + 16) * z;
  localY = double(axes + 24) * x + double(axes + 32) * y + double(axes + 40) * z;
  localZ = double(axes + 48) * x + double(axes + 56) * y + double(axes + 64) * z;
}
