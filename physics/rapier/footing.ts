import { type Pose, pose, quat, vec } from "../../common/mod.ts";
import type { BackendBodyDefinition } from "../backend.ts";
import type { ContactPoint } from "../collision/contacts/reduction.ts";
import { SkinnedPart } from "../collision/skinned_part.ts";
import { halfExtent } from "../shapes/extent.ts";
import { canYield } from "./guide.ts";
import type { Tile, Tiles } from "./tiles.ts";

/** In metres: a body keeps its tiles until some point of it has moved this far. */
const STILL_IN_PLACE = 0.0005;

/** What one body may touch of the level. */
export class Footing {
  /** For each of its parts. */
  readonly tiles: (readonly Tile[])[];
  /** Whether it must look again, though it has not moved. */
  isStale = true;
  /** How far it reaches from its centre, in metres. */
  readonly radius: number;

  readonly #level: Tiles;
  readonly #body: BackendBodyDefinition;
  readonly #parts: SkinnedPart[];
  readonly #foundAt = pose.identity();
  /** Whether a heavy load has touched it since it was last in the air. */
  #isLoaded = false;

  constructor(level: Tiles, body: BackendBodyDefinition) {
    this.#level = level;
    this.#body = body;
    this.#parts = SkinnedPart.of(body.shape);
    this.radius = vec.length(halfExtent(body.shape));
    this.tiles = this.#parts.map(() => []);
  }

  get isEmpty(): boolean {
    return this.tiles.every(({ length }) => length === 0);
  }

  /** Follows the body to a pose. If it had to look again, it gives the contacts there. */
  update(at: Pose): ContactPoint[] {
    if (!this.isStale && !this.#hasMoved(at)) return [];

    const { id, mask, freedom } = this.#body;
    const found: ContactPoint[] = [];
    for (const [index, part] of this.#parts.entries()) {
      const contacts = this.#level.contactsOf(part.place(at), mask).filter(({ normal, point }) =>
        canYield(freedom, normal, vec.subtract(point, at.position))
      );
      const old = this.tiles[index];
      this.tiles[index] = this.#level.claim(contacts, this.#isLoaded ? id : null);
      this.#level.release(old);
      found.push(...contacts);
    }
    pose.copy(at, this.#foundAt);
    this.isStale = false;
    this.#isLoaded &&= found.length > 0;
    return found;
  }

  /** Asks for tiles that will bear a heavy load. */
  brace(): void {
    if (!this.#isLoaded && !this.isEmpty) this.#isLoaded = this.isStale = true;
  }

  clear(): void {
    for (const tiles of this.tiles) this.#level.release(tiles);
    this.tiles.fill([]);
    this.isStale = true;
  }

  #hasMoved({ position, rotation }: Pose): boolean {
    const last = this.#foundAt;
    const turn = 2 * vec.length(quat.multiply(rotation, quat.invert(last.rotation)));
    return vec.distance(position, last.position) + turn * this.radius > STILL_IN_PLACE;
  }
}
