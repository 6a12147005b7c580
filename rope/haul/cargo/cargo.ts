// Bodies that hang from ziplines. A sling is an ordinary rope from a `moving` anchor, the trolley, to
// the body, so `ropes()` bears, draws and cuts it. All that is left here is to move the trolley.

import { type BodyId, clamp, type Emitter, pose, type RopeId, vec } from "../../../common/mod.ts";
import type { Vec3 } from "../../../common/mod.ts";
import { field, type NetEvent, type Table, TICK_SECONDS } from "../../../net/mod.ts";
import type { Grip } from "../../seam.ts";
import type { Cargo, CargoEnding, HangReason, HaulingEvents } from "../api.ts";
import type { HaulContext } from "../context.ts";
import { raised } from "../pawn/posture.ts";
import { Track } from "./trolley.ts";

/** In m: how far above a body's centre its top is looked for. */
const TALLEST = 50;

/** In m: a sling is first as long as it needs to be, and is wound in by this much each tick. */
const WINDING = 2 * TICK_SECONDS;

interface CargoRow {
  readonly line: RopeId;
  readonly sling: RopeId;
  /** What the sling is being wound in to, in m. */
  readonly drop: number;
}

export class CargoLines {
  readonly #context: HaulContext;
  readonly #rows: Table<BodyId, CargoRow>;
  readonly #unhooked: NetEvent<{ body: BodyId; reason: CargoEnding }>;

  constructor(context: HaulContext, events: Emitter<HaulingEvents>) {
    const { net, bodies, ropes } = this.#context = context, rope = field.id<RopeId>();
    const drop = field.number({ step: 0.001, min: 0, max: 50 });
    this.#rows = net.table("cargo", { row: { line: rope, sling: rope, drop } });
    this.#unhooked = net.event("unhooked", {
      body: field.id<BodyId>(),
      reason: field.choice([
        "requested",
        "rope-cut",
        "rope-removed",
        "anchor-lost",
        "body-removed",
        "teleported",
      ]),
    });
    this.#announce(events);

    ropes.seam.hook("before-cut", (rope) => this.#dropFrom(rope, "rope-cut"));
    ropes.seam.hook("before-remove", (rope) => this.#dropFrom(rope, "rope-removed"));
    ropes.seam.hook("before-untie", (rope, end) => {
      // Ropes hear of a body's removal first, and untie its sling.
      const anchor = ropes.get(rope)?.[end];
      if (anchor?.kind !== "body" || this.#rows.get(anchor.body)?.sling !== rope) {
        this.#dropFrom(rope, "anchor-lost");
      }
    });
    bodies.seam.hook("before-remove", (body) => void this.unhook(body, "body-removed"));
    bodies.seam.hook("teleported", (body) => void this.unhook(body, "teleported"));
    ropes.seam.grips((moment) => this.#grips(moment === "drawn" ? net.drawTick : net.tick));
  }

  has(body: BodyId): boolean {
    return this.#rows.has(body);
  }

  ids(): BodyId[] {
    return [...this.#rows.ids()];
  }

  describe(body: BodyId, tick: number): Cargo | undefined {
    const row = this.#rows.get(body), track = row && this.#track(row.line, tick);
    const trolley = row && this.#context.ropes.seam.anchorAt(row.sling, "from", tick);
    if (!row || !track || !trolley) return undefined;
    return { body, line: row.line, sling: row.sling, trolley, at: track.nearest(trolley) };
  }

  /** Why a body cannot hang from a line. Reach and sight are not looked at. */
  refusal(body: BodyId, line: RopeId): Exclude<HangReason, "no-pawn"> | undefined {
    const { net, bodies, ropes } = this.#context, load = bodies.get(body), info = ropes.get(line);
    if (!load || load.kinematic || !info) return "invalid-target";
    if (info.mode !== "zipline") return "wrong-preset";
    if (!this.#track(line, net.tick)) return "invalid-anchor";
    if (load.suspended || this.has(body)) return "already-held";
  }

  /** Where a trolley would start for a body at a point. */
  startFor(line: RopeId, point: Vec3): Vec3 | undefined {
    const track = this.#track(line, this.#context.net.tick);
    return track?.pointAt(track.nearest(point));
  }

  /** On the host. */
  hang(body: BodyId, line: RopeId, drop: number): void {
    const { bodies, physics, ropes } = this.#context, frame = bodies.seam.present(body)!;
    const filter = { statics: false, bodies: (other: BodyId) => other === body };
    const top = physics.raycast(raised(frame.position, TALLEST), frame.position, filter)?.point ??
      frame.position;

    const trolley = this.startFor(line, top)!;
    const sling = ropes.spawn({
      from: { moving: trolley },
      to: { body, point: pose.toLocal(frame, top) },
      length: clamp(vec.distance(trolley, top), drop, 500),
      segments: 4,
    });
    this.#rows.set(body, { line, sling, drop });
  }

  /** On the host. Returns whether the body was on a line. */
  unhook(body: BodyId, reason: CargoEnding, spared?: RopeId): boolean {
    const { ropes } = this.#context, row = this.#rows.get(body);
    if (!row) return false;

    this.#unhooked.emit({ body, reason });
    this.#rows.remove(body);
    if (row.sling !== spared && ropes.get(row.sling)) ropes.remove(row.sling);
    return true;
  }

  /** On the host: rolls each trolley after its body. */
  tick(): void {
    const { net, bodies, ropes, settings: { trolleySpeed } } = this.#context;
    for (const [body, { line, sling, drop }] of [...this.#rows]) {
      const track = this.#track(line, net.tick), info = ropes.get(sling), tie = info?.to;
      if (!track || info?.from.kind !== "moving" || tie?.kind !== "body" || tie.body !== body) {
        this.unhook(body, "anchor-lost");
        continue;
      }

      const hook = pose.toWorld(bodies.seam.present(body)!, tie.point);
      const next = vec.addScaled(hook, bodies.motion(body)?.linear ?? vec.ZERO, TICK_SECONDS);
      const place = track.nearest(ropes.seam.anchorAt(sling, "from", net.tick)!);
      const rolled = track.roll(place, next, trolleySpeed, TICK_SECONDS);
      ropes.moveAnchor(sling, "from", track.pointAt(rolled));
      if (info.length > drop) ropes.setLength(sling, Math.max(drop, info.length - WINDING));
    }
  }

  #dropFrom(rope: RopeId, reason: CargoEnding): void {
    for (const [body, { line, sling }] of [...this.#rows]) {
      if (line !== rope && sling !== rope) continue;
      this.unhook(body, reason, reason === "rope-removed" ? rope : undefined);
    }
  }

  #track(line: RopeId, tick: number): Track | undefined {
    const { seam } = this.#context.ropes, length = seam.lengthAt(line, tick);
    const from = seam.anchorAt(line, "from", tick), to = seam.anchorAt(line, "to", tick);
    return from && to && length ? new Track(from, to, length) : undefined;
  }

  *#grips(tick: number): Generator<Grip> {
    for (const body of this.#rows.ids()) {
      const cargo = this.describe(body, tick);
      if (cargo) yield { rope: cargo.line, at: cargo.at, position: cargo.trolley };
    }
  }

  /** Makes `hung` and `unhooked` alternate, also on a peer that learns of a change from a snapshot. */
  #announce(events: Emitter<HaulingEvents>): void {
    const shown = new Map<BodyId, CargoRow>(), { net } = this.#context;
    const end = (body: BodyId, reason: CargoEnding) => {
      const line = shown.get(body)?.line;
      if (shown.delete(body) && line !== undefined) events.emit("unhooked", { body, line, reason });
    };
    const catchUp = (body: BodyId) => {
      const row = this.#rows.get(body);
      if (shown.get(body)?.sling === row?.sling) return;

      end(body, "anchor-lost");
      if (!row) return;
      shown.set(body, row);
      events.emit("hung", { body, line: row.line });
    };

    this.#unhooked.on(({ body, reason }) => end(body, reason));
    for (const change of ["added", "changed", "removed"] as const) {
      this.#rows.on(change, ({ id }) => net.defer(() => catchUp(id)));
    }
  }
}
