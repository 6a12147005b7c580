import { type BodyId, pose, vec } from "../../common/mod.ts";
import type { BackendContact } from "../backend.ts";
import type { Rapier } from "./load.ts";
import type { Pair } from "./pairs.ts";

export type Wanted = (body: BodyId, other: BodyId | null) => boolean;

/** The points at which these pairs pushed each other in Rapier's last step. */
export function readContacts(
  world: Rapier.World,
  pairs: readonly Pair[],
  wanted: Wanted,
): BackendContact[] {
  const contacts: BackendContact[] = [], seen = new Set<string>();
  for (const pair of pairs) {
    const { part, other } = pair;
    const pusher = "body" in other ? other.body : null;
    if (part.body.mode === "absent" || pusher?.mode === "absent") continue;
    const names = {
      body: part.body.id,
      other: pusher?.id ?? null,
      static: "static" in other ? other.static : null,
    };
    // The game's own colliders have no name in the kit.
    if (names.other === null && names.static === null || !wanted(names.body, names.other)) continue;

    // Rapier asks about a pair again when it sweeps a fast body.
    const key = keyOf(pair);
    if (seen.has(key)) continue;
    seen.add(key);

    const { collider } = other;
    world.contactPair(collider, part.collider, (manifold, isFlipped) => {
      if (manifold.numSolverContacts() === 0) return;
      const frame = { position: collider.translation(), rotation: collider.rotation() };
      const normal = vec.scale(manifold.normal(), isFlipped ? -1 : 1);
      for (let i = manifold.numContacts() - 1; i >= 0; i--) {
        const impulse = manifold.contactImpulse(i);
        if (!(impulse > 0)) continue;
        const local = isFlipped ? manifold.localContactPoint2(i) : manifold.localContactPoint1(i);
        contacts.push({ ...names, point: pose.toWorld(frame, local!), normal, impulse });
      }
    });
  }
  return contacts;
}

/** The same whichever way round the two are. */
export function keyOf({ part, other }: Pair): string {
  const first = part.collider.handle, second = other.collider.handle;
  return first < second ? `${first} ${second}` : `${second} ${first}`;
}

/** Whether a pair has contacts, and neither of the two can yield to any of them. */
export function isDeadlocked(world: Rapier.World, { part, other }: Pair): boolean {
  if (!("body" in other) && other.collider.parent()?.isDynamic()) return false;
  const bodies = "body" in other ? [part.body, other.body] : [part.body], { collider } = part;
  const frame = { position: collider.translation(), rotation: collider.rotation() };

  const yields: boolean[] = [];
  world.contactPair(collider, other.collider, (manifold, isFlipped) => {
    for (let i = manifold.numContacts() - 1; i >= 0; i--) {
      const local = isFlipped ? manifold.localContactPoint2(i) : manifold.localContactPoint1(i);
      const point = pose.toWorld(frame, local!);
      yields.push(bodies.some((body) => body.yieldsTo(manifold.normal(), point)));
    }
  });
  return yields.length > 0 && !yields.includes(true);
}

/** Whether a pair was close enough for Rapier's solver to take it up. */
export function touches(world: Rapier.World, { part, other }: Pair): boolean {
  let count = 0;
  world.contactPair(part.collider, other.collider, (manifold) => {
    count += manifold.numSolverContacts();
  });
  return count > 0;
}
