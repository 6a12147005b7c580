import type { Activity, Cue, Look, Part, PawnReading, Pawns, Trait } from "../bridge/mod.ts";
import type { BodyId, Id, PawnId, RopeId, Vec3 } from "../common/mod.ts";
import { type Field, field, type Net, type Table } from "../net/mod.ts";
import type { Struck } from "./api.ts";
import type { Catalogue, Owned, ToolRow } from "./catalogue.ts";
import type { Graph, Move } from "./graph.ts";
import { savedGraph, savedMove, savedTool } from "./saved_fields.ts";
import { MAX_HITBOXES, MAX_ID_LENGTH, MAX_SOCKETS, MAX_TAGS, STAT_RANGES } from "./settings.ts";

/** The most things that one move can strike. */
export const MAX_STRUCK = 64;

export const ALL_GROUPS = 2 ** MAX_HITBOXES - 1;

/** What every peer knows of a pawn's gear. */
export interface Loadout {
  readonly slots: readonly (ToolRow | null)[];
  readonly active: number | null;
  /** The moveset and its mode, as one value. */
  readonly graph: number | null;
}

/** The tools' clocks, in ticks. Only the host and the owner have them. */
export interface Timers {
  /** Until each slot's tool can be used again. */
  readonly cooldowns: readonly number[];
  /** For each tag of the active tool that goes off by itself: how long it has been on. */
  readonly tagAges: readonly number[];
}

/** Where a pawn looks from, and which way. */
export interface Viewpoint extends Readonly<Look> {
  readonly eye: Vec3;
}

/** How far a move has got. Only the host and the owner have it. */
export interface Progress {
  /** In ticks. */
  readonly elapsed: number;
  /** The buffered input, its move, and the value of `elapsed` at which it takes over. */
  readonly queued: { readonly input: string; readonly move: number; readonly at: number } | null;
  /** Each thing, with one bit for each group of hitboxes that has struck it. */
  readonly struck: readonly { readonly id: Id; readonly groups: number }[];
  /** As of the last tick, which is where the next sweep starts. */
  readonly last: Viewpoint;
}

/** A first input that the host gave, and that the owner may be giving at the same time. */
export interface Offer {
  readonly input: string;
  readonly tick: number;
}

/** All that peers share about gear. */
export class GearState {
  readonly loadout: Trait<Loadout>;
  readonly timers: Part<Timers>;
  readonly offer: Part<Offer | null>;
  readonly moving: Activity<{ readonly move: number }, "finished" | "chained" | "interrupted">;
  /** The host's tick at which each pawn's latest move began, by which other peers animate it. */
  readonly starts: Table<PawnId, { readonly tick: number }>;
  readonly progress: Part<Progress>;

  readonly used: Cue<{ slot: number; base: number; origin: Vec3; direction: Vec3 }>;
  readonly hit: Cue<{ move: number; hitbox: number; target: Struck; point: Vec3 }>;
  readonly effect: Cue<{ move: number; effect: number }>;

  constructor(readonly net: Net, readonly pawns: Pawns, readonly catalogue: Catalogue) {
    const { seam } = pawns, { slots } = catalogue.settings;
    const upTo = (max: number): Field<number> => field.integer({ min: 0, max: Math.max(0, max) });
    const slot = upTo(slots - 1), base = upTo(catalogue.toolIds.length - 1);
    const move = savedMove(catalogue, upTo(catalogue.moves.length - 1));
    const ticks = field.integer({ min: 0 });
    const input = field.text(MAX_ID_LENGTH), point = field.vector({ step: 1 / 1024 });

    const tool = field.object({
      base,
      parts: field.list(field.nullable(upTo(catalogue.partIds.length - 1)), MAX_SOCKETS),
      spent: upTo(STAT_RANGES.charges.max),
      tags: upTo(2 ** MAX_TAGS - 1),
    });
    this.loadout = seam.trait(
      "loadout",
      field.object({
        slots: field.list(field.nullable(savedTool(catalogue, tool)), slots),
        active: field.nullable(slot),
        graph: field.nullable(savedGraph(catalogue, upTo(catalogue.graphs.length - 1))),
      }),
    );
    this.timers = seam.part(
      "tool timers",
      field.object({ cooldowns: field.list(ticks, slots), tagAges: field.list(ticks, MAX_TAGS) }),
    );

    this.offer = seam.part(
      "first input",
      field.nullable(field.object({ input, tick: ticks })),
    );
    this.moving = seam.activity("move", {
      row: { move },
      reasons: ["finished", "chained", "interrupted"],
    });
    this.starts = net.table("starts", { row: { tick: ticks }, limit: 1000 });
    seam.hook("before-remove", (pawn) => this.starts.remove(pawn));
    this.progress = seam.part(
      "move progress",
      field.object({
        elapsed: ticks,
        queued: field.nullable(field.object({ input, move, at: ticks })),
        struck: field.list(field.object({ id: field.id(), groups: upTo(ALL_GROUPS) }), MAX_STRUCK),
        last: field.object({ eye: point, yaw: field.angle(14), pitch: field.angle(14) }),
      }),
    );

    const direction = field.vector({ step: 1 / 4096, limit: 1 });
    const target = field.union({
      body: { id: field.id<BodyId>() },
      pawn: { id: field.id<PawnId>() },
      rope: { id: field.id<RopeId>() },
    });
    this.used = seam.cue("used", { slot, base, origin: point, direction });
    const groupOf = (hit: { move: number; hitbox: number }) =>
      catalogue.moves[hit.move]?.hitboxes[hit.hitbox]?.group;
    this.hit = seam.cue("hit", { move, hitbox: upTo(MAX_HITBOXES - 1), target, point }, {
      same: (a, b) =>
        a.target.id === b.target.id && (a.target.kind === "rope" || groupOf(a) === groupOf(b)),
    });
    this.effect = seam.cue("effect", { move, effect: upTo(15) }, {
      same: (a, b) => a.move === b.move && a.effect === b.effect,
    });
  }

  owned({ slots }: Loadout, slot: number | null): Owned | undefined {
    return slot === null ? undefined : this.catalogue.unpack(slots[slot], slot);
  }

  active(loadout: Loadout): Owned | undefined {
    return this.owned(loadout, loadout.active);
  }

  graph({ graph }: Loadout): Graph | undefined {
    return graph === null ? undefined : this.catalogue.graphs[graph];
  }

  running(pawn: PawnReading): Move | undefined {
    const row = pawn.get(this.moving);
    return row ? this.catalogue.moves[row.move] : undefined;
  }
}
