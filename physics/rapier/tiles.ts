// Rapier lets no one correct a contact. Given the level whole, it trips bodies on the seams between
// boxes and between meshes, and loses them on very large faces. So the kit finds where each body
// touches the level, as it does for ammo.js, and Rapier is shown a small *tile* of the level at each
// such place. A body touches its own tiles and no others.

import { type BodyId, pose, quat } from "../../common/mod.ts";
import type { BackendStatic } from "../backend.ts";
import { findAllLevelContacts, type LevelContact } from "../collision/contacts/level_contacts.ts";
import { hasFace } from "../collision/contacts/manifold.ts";
import { reduce } from "../collision/contacts/reduction.ts";
import type { Scene } from "../collision/scene.ts";
import type { SkinnedPart } from "../collision/skinned_part.ts";
import { type Part, partsOf } from "../shapes/parts.ts";
import type { StaticId } from "../world.ts";
import { describeConvex, describeTriangle, finish } from "./colliders.ts";
import type { Rapier } from "./load.ts";
import type { Stepper } from "./stepper.ts";
import { isOnFace, tileOfPart, tileOfTriangle, type TileShape } from "./tile_shapes.ts";

/** In metres: Rapier makes a contact from this near. */
const REACH = 0.02;

/** This many tiles that nothing touches are kept, since bodies come back to them. */
const MOST_IDLE = 128;

export interface Tile {
  readonly key: string;
  readonly static: StaticId;
  readonly collider: Rapier.Collider;
  readonly restitution: number;
  /** How many parts of bodies may touch it. */
  users: number;
}

export class Tiles {
  readonly byHandle = new Map<number, Tile>();

  /** Each piece of the level, with its convex parts in the world's frame. */
  readonly #level = new Map<StaticId, { piece: BackendStatic; parts: Part[] }>();
  readonly #byKey = new Map<string, Tile>();
  /** The longest idle comes first. */
  readonly #idle = new Set<Tile>();

  /** `scene` holds the level. */
  constructor(private readonly stepper: Stepper, private readonly scene: Scene) {}

  get pieces(): BackendStatic[] {
    return [...this.#level.values()].map(({ piece }) => piece);
  }

  addPiece(piece: BackendStatic): void {
    const parts = piece.shape.kind === "mesh" ? [] : partsOf(piece.shape).map((part) => ({
      shape: part.shape,
      position: pose.toWorld(piece, part.position),
      rotation: quat.multiply(piece.rotation, part.rotation),
    }));
    this.#level.set(piece.static, { piece, parts });
  }

  removePiece(id: StaticId): void {
    for (const tile of this.#byKey.values()) if (tile.static === id) this.#destroy(tile);
    this.#level.delete(id);
  }

  /** Where a part touches the layers in `mask`. Claim their tiles before asking again. */
  contactsOf(part: SkinnedPart, mask: number): LevelContact[] {
    return reduce(findAllLevelContacts(this.scene, part, mask, REACH).filter(rapierWouldFind));
  }

  /**
   * The tiles at these contacts. Release them after.
   *
   * Rapier's contacts with what is fixed have a softness that cannot be set, and that gives way under
   * a heavy load. So a loaded body, named by `firmFor`, gets kinematic tiles. They are its alone,
   * since all that touches one kinematic body sleeps and wakes together.
   */
  claim(contacts: readonly LevelContact[], firmFor: BodyId | null): Tile[] {
    const tiles: Tile[] = [];
    for (const contact of contacts) {
      const tile = this.#tileAt(contact, firmFor);
      if (tiles.includes(tile)) continue;
      tiles.push(tile);
      if (tile.users++ === 0) this.#idle.delete(tile);
    }
    return tiles;
  }

  release(tiles: readonly Tile[]): void {
    for (const tile of tiles) {
      if (--tile.users === 0 && this.#level.has(tile.static)) this.#idle.add(tile);
    }
    for (const tile of this.#idle) {
      if (this.#idle.size <= MOST_IDLE) break;
      this.#destroy(tile);
    }
  }

  #tileAt(contact: LevelContact, firmFor: BodyId | null): Tile {
    const { collider, piece: convex } = contact;
    const { piece, parts } = this.#level.get(collider.static!)!;
    const index = parts.findIndex(({ shape }) => shape === convex.shape);
    const shape = index < 0
      ? tileOfTriangle(convex.points, contact)
      : tileOfPart(parts[index], index, contact);

    const key = `${piece.static} ${firmFor} ${shape.key}`;
    return this.#byKey.get(key) ?? this.#create(key, shape, piece, firmFor !== null);
  }

  #create(key: string, at: TileShape, piece: BackendStatic, isFirm: boolean): Tile {
    const { rapier, world } = this.stepper, { ActiveHooks } = rapier, { shape } = at;
    const description = shape.kind === "triangle"
      ? describeTriangle(rapier, shape.corners, shape.isFace)
      : describeConvex(rapier, shape);
    finish(rapier, description, at, piece)
      .setActiveHooks(ActiveHooks.FILTER_CONTACT_PAIRS | ActiveHooks.FILTER_INTERSECTION_PAIRS);

    const holder = isFirm
      ? world.createRigidBody(rapier.RigidBodyDesc.kinematicVelocityBased())
      : undefined;
    const tile = {
      key,
      static: piece.static,
      collider: world.createCollider(description, holder),
      restitution: piece.restitution,
      users: 0,
    };
    this.#byKey.set(key, tile);
    this.byHandle.set(tile.collider.handle, tile);
    return tile;
  }

  #destroy(tile: Tile): void {
    this.#byKey.delete(tile.key);
    this.byHandle.delete(tile.collider.handle);
    this.#idle.delete(tile);
    this.stepper.discard(tile.collider.parent() ?? tile.collider);
  }
}

/** A piece that has borrowed its neighbour's normal would give Rapier another, unless it is flush. */
function rapierWouldFind({ isOwn, collider, piece, normal }: LevelContact): boolean {
  if (isOwn) return true;
  return collider.shape.kind === "mesh" ? isOnFace(piece.points, normal) : hasFace(piece, normal);
}
