import type { Vec3 } from "../common/mod.ts";
import type { ConditionedTransport, Player } from "../net/mod.ts";

/** The settings of `createOverlay`. */
export interface OverlayOptions<Profile = Readonly<Record<string, unknown>>> {
  /** The level to start at. Default 1. */
  level?: number;
  /**
   * A positioned element to cover, which the game's picture fills. Default: the whole window. With
   * `null`, or no DOM, nothing is drawn.
   */
  parent?: Element | null;
  /** The room's transport, wrapped in `withConditions`. It brings the bad-network controls. */
  transport?: ConditionedTransport;
  /** What to call a player. Default: the `name` in their profile, or else their id. */
  nameOf?(player: Player<Profile>): string;
  /** How far from this player's pawn colliders are drawn. 1 to 10,000 m; default 30. */
  colliderRange?: number;
  /** How often the panels are redrawn. 0.1 to 60 a second; default 4. */
  refreshRate?: number;
  /** How long a refusal, or a rope's correction, takes to fade. 0.1 to 60 s; default 4. */
  fadeTime?: number;
  /** The most refusals shown at once. 1 to 100; default 6. */
  maxRefusals?: number;
  /** The most rows in one table or list. 1 to 1,000; default 12. */
  maxRows?: number;
  /** The most lines drawn over the world, of corrections and of colliders. 0 to 100,000; default 4,000. */
  maxLines?: number;
  /** A rope's correction is drawn if some key particle was further out than this. 0 to 100 m; default 0.05. */
  correctionThreshold?: number;
}

/** A camera's two matrices, column by column. A three.js camera fits as it is. */
export interface CameraMatrices {
  /** From the camera's frame to clip space. */
  readonly projectionMatrix: { readonly elements: ArrayLike<number> };
  /** From the world to the camera's frame. */
  readonly matrixWorldInverse: { readonly elements: ArrayLike<number> };
}

/** Where a point is on screen, in CSS pixels from the overlay's top left; `null` if it is behind the camera. */
export type Projection = (point: Vec3) => { readonly x: number; readonly y: number } | null;

/** A room's debug overlay. */
export interface Overlay {
  /** 0 is off, and 1 shows the panels. 2 adds connections, timings and ropes' corrections. */
  readonly level: 0 | 1 | 2;
  /** Sets the level. Any other number is rounded and clamped. */
  setLevel(level: number): void;
  /** Draws the colliders near this player's pawn, at level 1 and above, or stops. */
  showColliders(shown: boolean): void;
  /**
   * Call it once a frame, after `room.update`, with the same `now`. Without a camera nothing is
   * drawn over the world.
   */
  update(now: number, camera?: CameraMatrices | Projection): void;
  /** The panels as plain text. It needs no DOM. At level 0 it is empty. */
  dump(): string;
  /** Goes to level 0 for good. It is safe to call twice. */
  dispose(): void;
}
