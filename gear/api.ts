// What a game sees of gear. What it registers is in `definitions.ts`.

import type { BodyId, Listenable, PawnId, PlayerId, Pose, RopeId, Vec3 } from "../common/mod.ts";
import type { CommonReason, Result, Ticket } from "../net/mod.ts";
import type { Swings } from "../rope/swing/mod.ts";
import type { Stats } from "./definitions.ts";

/** A base and its parts. It is plain data, which survives JSON. */
export interface Build {
  /** A tool's id. */
  readonly base: string;
  /** At most one for each socket. */
  readonly parts: readonly { readonly socket: string; readonly part: string }[];
}

/** A moveset in one of its modes. */
export interface Stance {
  /** A moveset's id. */
  readonly moveset: string;
  /** One of its modes. */
  readonly mode: string;
}

/** A moveset to apply. */
export interface Application {
  /** A moveset's id. */
  moveset: string;
  /** Default: the one that the moveset starts in. */
  mode?: string | null;
  /** A first input. Default: none. */
  input?: string | null;
}

/** Why a build is invalid. */
export type BuildReason =
  | "unknown-tool"
  | "unknown-socket"
  | "unknown-part"
  | "wrong-socket"
  | "duplicate-socket"
  | "missing-part";

/** Why a moveset's input is not taken. `too-early` is earlier than its buffer allows. */
export type InputReason = "no-moveset" | "not-an-edge" | "too-early";

/** Why a moveset is not applied. */
export type ApplyReason = "unknown-moveset" | "unknown-mode" | InputReason;

/** Why the active tool is not used. A grapple gun also gives the reasons of a grapple. */
export type UseReason =
  | "no-tool"
  | "not-usable"
  | "no-charges"
  | "cooling-down"
  | Exclude<ReturnType<Swings["seam"]["checkFire"]>, "no-pawn" | undefined>
  | InputReason;

/** The reasons that each request can give, besides `no-pawn` and those of any request. */
export interface GearReasons {
  /** Of `acquire`. */
  acquire: BuildReason | "not-acquirable" | "slots-full";
  /** Of `discard` and `equip`. */
  slot: "no-tool";
  /** Of `fit` and `rebuild`. */
  rebuild: BuildReason | "no-tool" | "wrong-base";
  /** Of `tag`. `not-usable` is for turning off a tag that is off. */
  tag: "no-tool" | "unknown-tag" | "not-usable";
}

/** What is wrong with a build, or with a moveset to apply. */
export interface Problem {
  /** For code to branch on. */
  readonly reason: BuildReason | ApplyReason | "malformed";
  /** The path of the entry that is wrong, such as `build.parts[1].part`. */
  readonly entry: string;
  /** One sentence, which names the entry. Show it as text only. */
  readonly message: string;
}

/** A request that carries data. If the data is why it was refused, its result has the `problem`. */
export interface CheckedTicket<Reason extends string> extends Ticket<Reason> {
  /** Settles once, in a later `update`. It never rejects. */
  readonly result: Promise<Result<Reason> & { readonly problem?: Problem }>;
}

/** A tool that a pawn has. */
export interface Tool {
  /** From 0. */
  readonly slot: number;
  /** What it is made of. */
  readonly build: Build;
  /** Derived from its base, its parts and its tags. */
  readonly stats: Stats;
  /** Uses left. It is `Infinity` for a tool with no limit. */
  readonly charges: number;
  /** Those that are on. */
  readonly tags: readonly string[];
}

/** A build that is being edited on this peer. It is always valid. */
export interface WorkingBuild {
  /** What its stats would be. */
  stats(): Stats;
  /** Puts a part in a socket, or with `null` empties it. If that is wrong, nothing changes. */
  fit(socket: string, part: string | null): Problem | undefined;
  /** Replaces it with plain data or JSON text. If that is wrong, nothing changes. */
  import(data: unknown): Problem | undefined;
  /** A copy, to save or to pass to `acquire` or `rebuild`. */
  export(): Build;
  /** Shows it to everyone, with each later edit, in place of any other that this player shows. */
  show(): void;
  /** Stops showing it. */
  hide(): void;
}

/** How to draw what a pawn wields. `position` is the hilt, and `rotation` turns -Z along the tool. */
export interface GearView extends Pose {
  /** The active tool's base. */
  tool: string | null;
  /** The move in progress. */
  move: string | null;
  /** How far through the move, from 0 to 1. */
  progress: number;
  /** Whether any of the move's hitboxes is active. */
  striking: boolean;
  /** The end of the blade. Without a moveset it is the hilt. */
  tip: Vec3;
}

/** A move of one pawn. */
export interface MoveEvent extends Stance {
  /** Whose it is. */
  readonly pawn: PawnId;
  /** Its id in its mode. */
  readonly move: string;
}

/** Why a move ended. `undone` is for a predicted move that the host did not make. */
export type MoveEnding = "finished" | "chained" | "interrupted" | "owner-lost" | "undone";

/** What a blade struck. */
export type Struck =
  | { readonly kind: "body"; readonly id: BodyId }
  | { readonly kind: "pawn"; readonly id: PawnId }
  | { readonly kind: "rope"; readonly id: RopeId };

/** A change to one socket of a pawn's tool. */
export interface PartEvent {
  /** Whose tool it is. */
  readonly pawn: PawnId;
  /** The tool, after the change. */
  readonly tool: Tool;
  /** Which socket. */
  readonly socket: string;
  /** What is there now. */
  readonly part: string | null;
  /** What was there. */
  readonly previous: string | null;
}

/**
 * What `room.gear` announces. A player hears of its own pawn as it is predicted, and not again. A
 * late joiner hears of each tool, active tool, moveset, move and shown build that is there.
 */
export interface GearEvents {
  /** A pawn has a new tool. */
  acquired: { readonly pawn: PawnId; readonly tool: Tool };
  /** A tool is gone, or its pawn is. */
  discarded: { readonly pawn: PawnId; readonly tool: Tool };
  /** A pawn's active tool is another, or none. */
  "active-changed": { readonly pawn: PawnId; readonly tool: Tool | null };
  /** An empty socket was filled. */
  "part-added": PartEvent;
  /** One part took another's place. */
  "part-changed": PartEvent;
  /** A socket was emptied. */
  "part-removed": PartEvent;
  /** A tag went on or off. */
  "tag-changed": {
    readonly pawn: PawnId;
    readonly tool: Tool;
    readonly tag: string;
    readonly on: boolean;
  };
  /** A tool was used, by a pawn that looked from `origin` along `direction`. */
  used: {
    readonly pawn: PawnId;
    readonly slot: number;
    readonly base: string;
    readonly origin: Vec3;
    readonly direction: Vec3;
  };
  /** A pawn's moveset or mode is another, or none. */
  "stance-changed": { readonly pawn: PawnId; readonly stance: Stance | null };
  /** A move began. */
  "move-began": MoveEvent;
  /** One for each `move-began`. */
  "move-ended": MoveEvent & { readonly reason: MoveEnding };
  /** A blade struck something, once for each move and group of hitboxes. What the host hears is the truth. */
  hit: MoveEvent & { readonly hitbox: string; readonly target: Struck; readonly point: Vec3 };
  /** A move reached one of its effects, and this peer is in its scope. */
  effect: MoveEvent & { readonly name: string };
  /** The working build that a player shows is another, or none. It is not predicted. */
  "draft-changed": { readonly player: PlayerId; readonly build: Build | null };
  /** On the host: a peer sent a build or a moveset that its own machine should have refused. */
  refused: { readonly pawn: PawnId; readonly problem: Problem };
}

/** Why this machine would refuse a request now, or `undefined`. */
export type Refusal<Reason extends string> = Reason | "no-pawn" | CommonReason | undefined;

/** The checks of the requests of the same names. Nothing is sent. */
export interface GearChecks {
  /** Of `acquire`. */
  acquire(build: string | Build): Refusal<GearReasons["acquire"]>;
  /** Of `equip`. */
  equip(slot: number): Refusal<GearReasons["slot"]>;
  /** Of `use`. */
  use(): Refusal<UseReason>;
  /** Of `fit`. */
  fit(slot: number, socket: string, part: string | null): Refusal<GearReasons["rebuild"]>;
  /** Of `apply`. */
  apply(application: Application): Refusal<ApplyReason>;
  /** Of `perform`. */
  perform(input: string): Refusal<InputReason>;
}

/** The host's direct calls, for any pawn. A stale pawn, an empty slot or invalid data throws. */
export interface GearHost {
  /** Puts a tool in the first free slot, and returns that slot. */
  give(pawn: PawnId, build: string | Build): number;
  /** Takes a tool away. */
  take(pawn: PawnId, slot: number): void;
  /** Makes a tool the active one, or with `null` none. */
  equip(pawn: PawnId, slot: number | null): void;
  /** Replaces a tool's parts. */
  rebuild(pawn: PawnId, slot: number, build: Build): void;
  /** Sets the uses that a tool has left. Default: all of them. */
  recharge(pawn: PawnId, slot: number, charges?: number): void;
  /** Turns a tag of the active tool on or off. */
  tag(pawn: PawnId, tag: string, on: boolean): void;
  /** Uses the active tool, or says why not. */
  use(pawn: PawnId): UseReason | undefined;
  /** Applies a moveset, or with `null` removes it; or says why not. */
  apply(pawn: PawnId, application: Application | null): ApplyReason | undefined;
  /** Gives the moveset an input, or says why not. */
  perform(pawn: PawnId, input: string): InputReason | undefined;
}

/** Tools and blade moves. Every request is predicted, and they run in the order made. */
export interface Gear extends Listenable<GearEvents> {
  /** A pawn's tools, by slot. It is empty for a stale id. */
  tools(pawn: PawnId): Tool[];
  /** A pawn's active tool. */
  active(pawn: PawnId): Tool | undefined;
  /** A pawn's moveset and mode. */
  stance(pawn: PawnId): Stance | undefined;
  /** How to draw what a pawn wields now. It fills and returns `out`, or gives `undefined` for a stale id. */
  view(pawn: PawnId, out?: GearView): GearView | undefined;
  /** Starts a working build, from a tool's id or from a build. An invalid one throws. */
  draft(build: string | Build): WorkingBuild;
  /** The working build that a player shows, as the host has it. */
  draftOf(player: PlayerId): Build | undefined;

  /** Asks for a tool, in the first free slot. An id stands for that tool with its standard parts. */
  acquire(build: string | Build): CheckedTicket<GearReasons["acquire"] | "no-pawn">;
  /** Gives a tool up. */
  discard(slot: number): Ticket<GearReasons["slot"] | "no-pawn">;
  /** Makes a tool the active one. */
  equip(slot: number): Ticket<GearReasons["slot"] | "no-pawn">;
  /** Puts the active tool away. */
  unequip(): Ticket<GearReasons["slot"] | "no-pawn">;
  /** Uses the active tool once. */
  use(): Ticket<UseReason | "no-pawn">;
  /** Turns a tag of the active tool on or off. Turning one off is never throttled. */
  tag(tag: string, on: boolean): Ticket<GearReasons["tag"] | "no-pawn">;
  /** Puts a part in one socket, or with `null` empties it. Only that entry is sent. */
  fit(
    slot: number,
    socket: string,
    part: string | null,
  ): CheckedTicket<GearReasons["rebuild"] | "no-pawn">;
  /** Replaces all of a tool's parts at once, or none of them. */
  rebuild(slot: number, build: Build): CheckedTicket<GearReasons["rebuild"] | "no-pawn">;
  /** Applies a moveset. If it is already applied, this only gives the first input. */
  apply(application: Application): CheckedTicket<ApplyReason | "no-pawn">;
  /** Gives the moveset an input. */
  perform(input: string): Ticket<InputReason | "no-pawn">;

  /** Why a request would be refused now. */
  readonly check: GearChecks;
  /** The host's direct calls. */
  readonly host: GearHost;
}
