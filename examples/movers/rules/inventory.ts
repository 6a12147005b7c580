// The furniture: what each piece is still worth, and whether it is in the van.

import { type BodyId, type Contact, field, type Net, type Values, type Vec3 } from "ropekit";
import { quat, vec } from "ropekit/extend";
import { type Kind, KINDS, pieceOf } from "../level/furniture.ts";
import { at, CARGO_SPACE } from "../level/plan.ts";
import type { Kit } from "./kit.ts";

/** In m/s: a blow that changes a piece's speed by less does no harm. It is a fall of 20 cm. */
const HARMLESS = 2;

/** In m/s: a piece that moves faster has not been put down yet. */
const SETTLED = 0.2;

const dollars = field.integer({ min: 0, max: 100_000 });

const ROW = {
  kind: field.choice(KINDS),
  /** `null` once it is smashed. */
  body: field.nullable(field.id<BodyId>()),
  value: dollars,
  isLoaded: field.boolean(),
};

export type Item = Values<typeof ROW>;

export type Inventory = ReturnType<typeof keepInventory>;

export function keepInventory(net: Net, { bodies, carry }: Kit) {
  const table = net.table("items", { row: ROW, limit: KINDS.length });
  const damaged = net.event("damaged", { kind: ROW.kind, loss: dollars, left: dollars });

  const entries = () => [...table.ids()].map((id) => [id, table.get(id)!] as const);
  const list = () => entries().map(([, item]) => item);

  return {
    table,
    damaged,
    list,

    /** On the host, as are all that follow. */
    furnish(): void {
      for (const [id] of entries()) table.remove(id);
      for (const kind of KINDS) {
        const { value, grip } = pieceOf(kind), body = bodies.spawn(bodyOf(kind));
        // The piano cannot be carried until it is off the hoist.
        if (kind !== "piano") carry.enable(body, grip);
        table.add({ kind, body, value, isLoaded: false });
      }
    },

    checkVan(): void {
      for (const [id, { body, isLoaded: was }] of entries()) {
        if (body === null) continue;

        const isLoaded = isInVan(bodies.pose(body)!.position) &&
          carry.holdersOf(body).length === 0 &&
          (was || vec.length(bodies.motion(body)!.linear) < SETTLED);
        if (isLoaded !== was) table.update(id, { isLoaded });
      }
    },

    suffer({ body: striker, other, impulse }: Contact): void {
      for (const [id, { kind, body, value }] of entries()) {
        if (body === null || (body !== striker && body !== other)) continue;

        const piece = pieceOf(kind), excess = impulse / piece.mass - HARMLESS;
        const loss = Math.min(value, Math.round(piece.value * piece.fragility * excess));
        if (loss <= 0) continue;

        const left = value - loss;
        table.update(id, left > 0 ? { value: left } : { value: 0, body: null, isLoaded: false });
        if (left === 0) bodies.remove(body);
        damaged.emit({ kind, loss, left });
      }
    },
  };
}

export function isInVan(point: Vec3): boolean {
  const { x, y, z } = vec.subtract(point, CARGO_SPACE.centre), { size } = CARGO_SPACE;
  return Math.abs(x) < size.x / 2 && Math.abs(y) < size.y / 2 && Math.abs(z) < size.z / 2;
}

function bodyOf(kind: Kind) {
  const { size, mass, foot, yaw } = pieceOf(kind);
  return {
    kind,
    shape: { kind: "box", size },
    mass,
    position: vec.add(foot, at(0, size.y / 2, 0)),
    rotation: quat.fromAxisAngle(vec.UP, yaw),
    // Weighted low, a piece hangs upright from a hand, and is slow to topple.
    centreOfMass: at(0, -size.y / 4, 0),
    damping: { linear: 0, angular: 1.5 },
    // The piano is on castors.
    friction: kind === "piano" ? 0.25 : 0.6,
  } as const;
}
