// What a game sees of pawns. What other features see is in `seam.ts`.

import type { BodyId, Listenable, PawnId, PlayerId, Quat, Vec3 } from "../common/mod.ts";
import type { Player } from "../net/mod.ts";
import type { ConvexShape } from "../physics/mod.ts";
import type { CharacterSettings } from "./bridges/character/settings.ts";
import type { Look, PawnInfo, PawnQueries } from "./pawn.ts";
import type { PawnSeam } from "./seam.ts";

/** The settings of `pawns()`. */
export interface PawnsOptions {
  /** The size of the built-in character, and how it moves. */
  character?: Partial<CharacterSettings>;
  /** Whether a pawn that names no bridge is given one. Default true. */
  selectBridges?: boolean;
  /** Seconds over which a correction is hidden. 0 to 1; default 0.1. */
  smoothing?: number;
  /** Whether pawns block each other, and can stand on each other. Default false. */
  solid?: boolean;
}

/** What a player, or host code, asks of a pawn. Each key holds until it is given again. */
export interface PawnInput {
  /** Relative to the view, each from -1 to 1. One that is left out is 0. */
  move?: { forward?: number; right?: number };
  /** Where it looks. */
  look?: Look;
  /** Whether the button is down. Each press jumps once, however brief. */
  jump?: boolean;
  /** Whether to run. */
  sprint?: boolean;
  /** Whether to crouch. */
  crouch?: boolean;
}

/** A pawn to spawn. */
export interface PawnOptions {
  /** Of its feet. */
  position: Vec3;
  /** Who controls it. Default: nobody, so that host code may `drive` it. */
  player?: Player<unknown> | PlayerId | null;
  /** Which way it faces, in radians. Its player's view starts there. Default: the view is kept. */
  yaw?: number;
  /** The game's name for this sort of pawn. Default `"pawn"`. */
  kind?: string;
  /** 1 to 10,000 kg. Default 80. */
  mass?: number;
  /** Makes it a simple pawn, such as a drone, centred on its position. Default: the character's capsule. */
  shape?: ConvexShape | null;
  /** The bridge that moves it, or `null` for none. Default: the first that accepts it. */
  bridge?: string | null;
  /** Offsets from its position, facing -Z, added to `hand`, `overhead` and `waist`. At most 16 in all. */
  sockets?: Readonly<Record<string, Vec3>>;
  /** The world's axes that only a teleport moves it along, such as `{ position: ["z"] }` for a 2D game. */
  locked?: { position?: readonly ("x" | "y" | "z")[] };
}

/** How a pawn is to be drawn. */
export interface PawnView extends Look {
  /** Of its feet. */
  position: Vec3;
  /** In m/s. */
  velocity: Vec3;
  /** Where a first-person camera goes. It eases over steps and into a crouch. */
  eye: Vec3;
  /** For animation: `walking`, `crouching` or `falling` for the character, or a ride's kind. */
  mode: string;
}

/** A pawn's bridge, and its corrections. Only the machine that predicts a pawn has any to count. */
export interface PawnStats {
  /** The kind of bridge that moves it. */
  readonly bridge: string | null;
  /** How often the host's answer has moved it by more than 1 cm, in all. */
  readonly corrections: number;
  /** Since its latest ride began. */
  readonly correctionsSinceMount: number;
  /** The size of the latest, in metres. */
  readonly lastCorrection: number;
}

/** What `room.pawns` announces. */
export interface PawnEvents {
  /** A pawn is new to this peer. A late joiner hears of every one. */
  spawned: { readonly pawn: PawnId; readonly info: PawnInfo };
  /** A pawn is gone. */
  removed: { readonly pawn: PawnId; readonly info: PawnInfo };
  /** A pawn changed hands. */
  "control-changed": {
    readonly pawn: PawnId;
    readonly player: PlayerId | null;
    readonly previous: PlayerId | null;
  };
  /** A pawn's bridge was selected anew. */
  "bridge-changed": {
    readonly pawn: PawnId;
    readonly bridge: string | null;
    readonly previous: string | null;
  };
  /** The host has turned this player's view. A game that keeps its own angles takes these up. */
  turned: { readonly pawn: PawnId; readonly look: Look };
  /** A pawn has dropped below the `fallLimit` of `bodies()`. It falls on until the host teleports it. */
  "fell-out": { readonly pawn: PawnId };
  /** A simulated body hit a pawn at more than 1 m/s. */
  struck: {
    readonly pawn: PawnId;
    readonly body: BodyId;
    /** On the body's surface. */
    readonly point: Vec3;
    /** In N·s. */
    readonly impulse: number;
    /** What the blow added to the pawn's velocity, in m/s. Zero if the pawn stood firm. */
    readonly velocity: Vec3;
  };
  /** A body has begun to press on a pawn that has nowhere to go. */
  crushed: { readonly pawn: PawnId; readonly body: BodyId };
  /** The host's answer moved this player's pawn by more than 1 cm. */
  corrected: { readonly pawn: PawnId; readonly distance: number };
}

/** What players move about as. Each player predicts its own; the rest are interpolated. */
export interface Pawns extends Listenable<PawnEvents> {
  /** The pawn that this player controls. */
  readonly own: PawnId | null;
  /** Every pawn. */
  ids(): Iterable<PawnId>;
  /** A pawn's lasting facts, or `undefined` for a stale id. */
  get(pawn: PawnId): PawnInfo | undefined;
  /** The pawn that a player controls. */
  of(player: PlayerId): PawnId | null;
  /** How to draw a pawn now. It fills and returns `out`, or gives `undefined` for a stale id. */
  view(pawn: PawnId, out?: PawnView): PawnView | undefined;
  /** Where a socket is drawn now. Without such a socket, it is the pawn's position. */
  socket(pawn: PawnId, name: string, out?: Vec3): Vec3 | undefined;
  /** How a socket is turned in the world as it is drawn now: as posed, or else by the pawn's yaw. */
  socketRotation(pawn: PawnId, name: string, out?: Quat): Quat | undefined;
  /**
   * For drawing on this peer: says where in the world a socket's animated bone is this frame. Held
   * objects and rope ends follow. It stays so, relative to the pawn, until posed again or given `null`.
   * `rotation` is in the world too. Without it, the socket faces as the pawn does.
   */
  poseSocket(pawn: PawnId, name: string, position: Vec3 | null, rotation?: Quat): void;
  /** Queries against the pawns where they are shown now: all, or those that `includes` passes. */
  queries(includes?: (pawn: PawnId) => boolean): PawnQueries;
  /** Sets this player's input. Call it before `room.update`. */
  input(input: PawnInput): void;
  /** How well this player's pawn is being predicted. */
  stats(): PawnStats;
  /** The same for any pawn, or `undefined` for a stale id. */
  stats(pawn: PawnId): PawnStats | undefined;

  /** On the host: adds a pawn. A player controls one at a time, and lets go of any other. */
  spawn(options: PawnOptions): PawnId;
  /** On the host: removes a pawn. A player's pawn also goes when the player leaves. */
  remove(pawn: PawnId): void;
  /** On the host: hands a pawn to a player, or to nobody. Its ride and its hold end. */
  give(pawn: PawnId, player: Player<unknown> | PlayerId | null): void;
  /** On the host: sets the input of a pawn that no player controls. */
  drive(pawn: PawnId, input: PawnInput): void;
  /** On the host: puts a pawn somewhere at once, at rest. No peer sees it glide. `yaw` turns its view. */
  teleport(pawn: PawnId, position: Vec3, options?: { yaw?: number }): void;
  /** On the host: adds to a pawn's velocity, in m/s. */
  push(pawn: PawnId, velocity: Vec3): void;
  /** On the host: gives a pawn this bridge, or none. Without the argument, selection runs again. */
  setBridge(pawn: PawnId, bridge?: string | null): void;

  /** For features that build on pawns. */
  readonly seam: PawnSeam;
}
