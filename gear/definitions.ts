// What a game registers. It is all plain data, the same on every peer, so only ids need travel.
// An id is 1 to 24 letters, digits, `-` or `_`.

import type { Vec3 } from "../common/mod.ts";

/** The settings of `gear()`. */
export interface GearOptions {
  /** Tools by id. At most 256. */
  tools?: Readonly<Record<string, ToolDefinition>>;
  /** Parts by id. At most 1,024. */
  parts?: Readonly<Record<string, PartDefinition>>;
  /** Movesets by id. At most 256. */
  movesets?: Readonly<Record<string, MovesetDefinition>>;
  /** How many tools a pawn can have. 1 to 16; default 4. */
  slots?: number;
  /** A pawn that moves further than this in a tick does not sweep on it. 0 (off) to 1,000 m; default 5. */
  maxJump?: number;
  /** Whether a body shields what is behind it from a blade, as the level does. Default false. */
  bodiesShield?: boolean;
}

/** A tool's numbers. A game may add its own, such as `damage`. */
export interface Stats {
  /** The length of its blade, or the range of its grapple. 0.05 to 200 m; default 1. */
  readonly reach: number;
  /** How fast its grapple reels. 0 to 50 m/s; default 8. */
  readonly reelSpeed: number;
  /** Uses before it is empty. 0 (no limit) to 10,000; default 0. */
  readonly charges: number;
  /** The least time between two uses. 0 to 60 s; default 0. */
  readonly interval: number;
  /** The game's own, within ±1,000,000. */
  readonly [name: string]: number;
}

/** How a part or a tag changes stats. Everything is added first, and then multiplied. */
export interface Modifiers {
  /** By stat. Default: none. */
  add?: Readonly<Record<string, number>>;
  /** By stat. Default: none. */
  multiply?: Readonly<Record<string, number>>;
}

/** A sort of tool: the base of a build. */
export interface ToolDefinition {
  /** Its stats without parts. */
  stats?: Partial<Stats>;
  /** Where parts go, by id. At most 8. */
  sockets?: Readonly<Record<string, SocketDefinition>>;
  /** The states that it can be in, by id. At most 16. */
  tags?: Readonly<Record<string, TagDefinition>>;
  /** The moveset that is applied while it is active. Default: none. */
  moveset?: string | null;
  /** An input of that moveset, which each use gives. Default: none. */
  input?: string | null;
  /** The rope preset, such as `"grapple"`, that a use fires along the view. The next lets go. Default: none. */
  grapple?: string | null;
  /** Whether a player may `acquire` it. If not, only the host can give it. Default true. */
  acquirable?: boolean;
  /** How it is held between moves. Default: in the right hand, pointing ahead. */
  rest?: Grip;
}

/** A place on a tool for one part. */
export interface SocketDefinition {
  /** The `kind` of part that fits. */
  takes: string;
  /** Whether a build is invalid without a part here. Default false. */
  required?: boolean;
  /** The part that a new tool comes with. Default: none. */
  standard?: string | null;
}

/** Something that fits a socket. */
export interface PartDefinition extends Modifiers {
  /** It fits each socket that `takes` this. */
  kind: string;
}

/** A state of a tool, such as firing, reloading or a fire mode. */
export interface TagDefinition extends Modifiers {
  /** Whether the tool is used again and again while it is on. Default false. */
  repeats?: boolean;
  /** Whether the tool cannot be used while it is on. Default false. */
  blocks?: boolean;
  /** It goes off by itself after this long. 0 (never) to 60 s; default 0. */
  seconds?: number;
  /** Whether lasting its `seconds` refills the charges. Default false. */
  refills?: boolean;
  /** Turning it on turns off the other tags of this group. Default: none. */
  group?: string | null;
}

/** How a tool is held, in the frame of its pawn's view: from the eyes, +X right, +Y up, -Z ahead. */
export interface Grip {
  /** Within ±5 m. Default (0.25, -0.35, -0.35). */
  hilt?: Vec3;
  /** Positive points it left. ±4π rad; default 0. */
  yaw?: number;
  /** Positive points it up. ±4π rad; default 0. */
  pitch?: number;
  /** About its own length, for drawing. ±4π rad; default 0. */
  roll?: number;
}

/** A grip at one moment of a move. Angles are blended, so a blade travels on an arc. */
export interface BladeKey extends Grip {
  /** Seconds into the move. Each key is later than the one before. */
  at: number;
}

/** A stretch of a move, in seconds from its start. */
export interface MoveWindow {
  /** When it opens. */
  from: number;
  /** When it closes: no earlier than `from`, and no later than the move's end. */
  to: number;
}

/** Who hears an effect: the host (damage), everyone (sound), or the owner (camera shake). */
export type EffectScope = "host" | "everyone" | "owner";

/** Something that a move announces. */
export interface EffectDefinition {
  /** An id of the game's choosing. */
  name: string;
  /** Seconds into the move. Default 0. */
  at?: number;
  /** Default `"everyone"`. */
  scope?: EffectScope;
}

/** A capsule that strikes during a move. It lies along the blade, or follows keys of its own. */
export interface HitboxDefinition {
  /** An id of the game's choosing, which its `hit` events carry. */
  name: string;
  /** When it strikes. Default: the move's `active`. */
  active?: MoveWindow | null;
  /** Its own path, as of a second blade or a foot. At most 32. Default: the move's `blade`. */
  blade?: readonly BladeKey[] | null;
  /** From its hilt to its tip. 0.05 to 10 m. Default: the length of the pawn's blade. */
  reach?: number | null;
  /** Where it begins, from 0 at the hilt to 1 at the tip. Default 0. */
  start?: number;
  /** Where it ends: beyond `start`, and at most 1. Default 1. */
  end?: number;
  /** Its thickness against bodies and pawns. 0.05 to 2 m; default 0.05. */
  radius?: number;
  /** Whether it cuts ropes. Default true. */
  cuts?: boolean;
  /** The hitboxes of one group strike a body or a pawn once between them. 0 to 7; default 0. */
  group?: number;
}

/** One node of a mode's graph. */
export interface MoveDefinition {
  /** 0.001 to 30 s. */
  duration: number;
  /** The blade's path. It leaves the rest grip for the first key, and returns after the last. At most 32. */
  blade?: readonly BladeKey[];
  /** When the blade cuts and hits. Default: never. */
  active?: MoveWindow | null;
  /** What strikes, in place of the whole blade. At most 8. Default: one, named `"blade"`. */
  hitboxes?: readonly HitboxDefinition[];
  /** When the next move may take over. Default: only as it ends. */
  combo?: MoveWindow | null;
  /** The move that each input leads to during `combo`. */
  next?: Readonly<Record<string, string>>;
  /** At most 16. */
  effects?: readonly EffectDefinition[];
}

/** A graph of moves, joined by inputs. */
export interface ModeDefinition {
  /** The move that each input starts from rest. */
  openers: Readonly<Record<string, string>>;
  /** Moves by id. At most 64. */
  moves: Readonly<Record<string, MoveDefinition>>;
}

/** A way of fighting. */
export interface MovesetDefinition {
  /** Modes by id, such as two stances. 1 to 16. */
  modes: Readonly<Record<string, ModeDefinition>>;
  /** The mode that it starts in. Default: the first. */
  mode?: string;
  /** How early an input may come, and wait for its moment. 0 to 5 s; default 0.25. */
  buffer?: number;
  /**
   * Whether a change to this moveset, or between its modes, keeps the place in the combo and a
   * buffered input. The new mode must have a move with the running one's id. Default false.
   */
  keepsCombo?: boolean;
  /** The blade's length, unless the active tool has a moveset and so a blade. 0.05 to 10 m; default 1. */
  reach?: number;
}
