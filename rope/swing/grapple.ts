// Firing a grapple, and what follows: the pawn hangs from the hook, or tows the body that it is in.

import { type PawnId, vec, type Vec3 } from "../../common/mod.ts";
import { type Activity, type PawnStep, type Ride, turned } from "../../bridge/mod.ts";
import type { Leg } from "../path/bend.ts";
import { lengthOfRoute } from "../path/polyline.ts";
import { attachRiders, handAt, riderRefusal } from "../riding/mod.ts";
import type { GrappleReason, GrappleShot, Swing, SwingPreset } from "./api.ts";
import type { SwingContext } from "./context.ts";
import { GrappleLines } from "./grapple_lines.ts";
import {
  hang,
  type HangEnding,
  hangFields,
  type HangState,
  startHanging,
  type Tether,
} from "./hanging.ts";
import { aim, type Hook, hookAt, hookFields, isSameHook } from "./hook.ts";
import { readShot } from "./settings.ts";
import { tow } from "./tow.ts";
import { routeOf } from "./wraps.ts";

/** A towed body that is left this far beyond the line's range, in metres, pulls the hook out. */
const TOW_OVERRUN = 3;

type Refusal = Exclude<GrappleReason, "no-pawn">;

/** The grapple's rules, its ride and its tow. */
export class Grapple {
  readonly ride: Ride<Hook, HangState, HangEnding>;
  /** Not a ride: the pawn walks on. */
  readonly tow: Activity<Hook, "requested" | "rope-cut" | "anchor-lost" | "teleported">;

  readonly #context: SwingContext;
  readonly #lines: GrappleLines;
  /** On the host: how each towing pawn's line ran a tick ago. */
  readonly #towed = new Map<PawnId, Leg>();

  constructor(context: SwingContext) {
    const { pawns } = this.#context = context, lines = this.#lines = new GrappleLines(context);
    const shared = {
      row: hookFields(context),
      same: isSameHook,
      cleanUp: ({ pawn }: PawnStep) => {
        lines.release(pawn);
        context.wraps.tell(pawn, []);
        this.#towed.delete(pawn);
      },
    };

    this.ride = pawns.seam.ride("grapple", {
      ...shared,
      state: hangFields(),
      reasons: ["requested", "stuck", "rope-cut", "anchor-lost"],
      busiesHands: (hook) => hook !== null && !this.presetOf(hook).freeHands,
      step: (step, hook, state) => this.#hang(step, hook, state),
    });
    this.tow = pawns.seam.activity("tow", {
      ...shared,
      reasons: ["requested", "rope-cut", "anchor-lost", "teleported"],
      step: (step, hook) =>
        void (hook &&
          (step.role === "host" ? this.#tow(step, hook) : this.#predictTow(step, hook))),
    });
    pawns.seam.hook("teleported", (pawn) => {
      pawns.seam.edit(pawn, (step) => this.tow.end(step, "teleported"));
    });

    for (const [kind, activity] of [["grapple", this.ride], ["tow", this.tow]] as const) {
      attachRiders<Hook>(context, activity, {
        ropeOf: (pawn) => lines.ropeOf(pawn),
        grip: (pawn, hook, position, tick) => this.#grip(kind, pawn, hook, position, tick),
      });
    }
  }

  presetOf(hook: Hook): SwingPreset {
    return this.#context.presets.get(hook.preset)!;
  }

  /** The hook that a shot along a pawn's view would set, or why it would set none. */
  plan(step: PawnStep, shot: GrappleShot | undefined): Hook | Refusal {
    const { ropes, presets } = this.#context, given = readShot(shot);
    if (ropes.presets[given.preset]?.mode !== "grapple") return "wrong-preset";

    const preset = presets.get(given.preset)!;
    const refusal = step.get(this.tow) ? "already-riding" : riderRefusal(step, preset);
    if (refusal) return refusal;

    const { range = preset.range, reelSpeed = preset.reelSpeed } = given;
    const bite = aim(this.#context, step, range, preset.bites);
    return typeof bite === "string" ? bite : { ...bite, preset: given.preset, range, reelSpeed };
  }

  fire(step: PawnStep, shot: GrappleShot | undefined): Refusal | undefined {
    const hook = this.plan(step, shot);
    if (typeof hook === "string") return hook;

    const body = hook.body === null ? undefined : this.#context.bodies.get(hook.body);
    const isLight = body && !body.kinematic && body.mass <= this.presetOf(hook).towMass;
    const hand = this.#hand(isLight ? "tow" : "grapple", step.pawn, hook, step.motion.position);
    const anchor = hookAt(this.#context, hook, step.viewTick);
    if (!anchor) return "invalid-anchor";

    // The rope comes first: if the room has no space for it, that throws and nothing has changed.
    const length = Math.min(vec.distance(anchor, hand), hook.range);
    if (step.role === "host") this.#lines.add(step.pawn, hook, hand, length);
    if (isLight) this.tow.begin(step, hook);
    else this.ride.begin(step, hook, startHanging(anchor, length));
  }

  describe(kind: "grapple" | "tow", pawn: PawnId, hook: Hook): Swing | undefined {
    const { net, pawns } = this.#context, { preset, body } = hook;
    const view = pawns.view(pawn), anchor = hookAt(this.#context, hook, net.drawTick);
    if (!view || !anchor) return undefined;

    const hand = this.#hand(kind, pawn, hook, view.position);
    return { pawn, kind, preset, rope: this.#lines.ropeOf(pawn), body, anchor, hand };
  }

  #hang(step: PawnStep, hook: Hook, state: HangState): HangState {
    const context = this.#context, isHost = step.role === "host";
    if (isHost && !hookAt(context, hook, step.viewTick)) {
      this.ride.end(step, "anchor-lost");
      return state;
    }

    const next = hang(context, this.ride, step, this.#tether(step.pawn, hook), state);
    if (isHost) this.#lines.fit(step.pawn, next.length);
    return next;
  }

  #tether(pawn: PawnId, hook: Hook): Tether {
    return {
      preset: this.presetOf(hook),
      rope: this.#lines.ropeOf(pawn),
      line: hook,
      maxLength: hook.range,
      reelSpeed: hook.reelSpeed,
      anchorAt: (tick) => hookAt(this.#context, hook, tick),
    };
  }

  #tow(step: PawnStep, hook: Hook): void {
    const { net, bodies, wraps } = this.#context, { pawn } = step, hand = step.socket("hand");
    const anchor = hookAt(this.#context, hook, net.tick);
    if (!anchor) return this.tow.end(step, "anchor-lost");

    const obstacles = wraps.obstaclesOf(hook, net.tick - 1, net.tick - 2);
    const last = this.#towed.get(pawn) ?? { from: anchor, to: hand, bends: wraps.told(pawn) };
    const bends = wraps.moveOn(hook, last, anchor, hand, obstacles);
    this.#towed.set(pawn, { from: anchor, to: hand, bends });
    wraps.tell(pawn, bends);

    const route = [...routeOf(anchor, bends, obstacles), hand], length = lengthOfRoute(route);
    if (length > hook.range + TOW_OVERRUN) return this.tow.end(step, "anchor-lost");

    tow(bodies, step, hook.body!, route.slice(1), this.#towLimits(hook));
    this.#lines.fit(pawn, length);
  }

  /** On a client, if it can predict the hooked body. The bends are those that the host last told of. */
  #predictTow(step: PawnStep, hook: Hook): void {
    const { bodies, pawns, wraps } = this.#context, { viewTick } = step;
    const anchor = pawns.seam.enlist(step, hook.body!) && hookAt(this.#context, hook, viewTick);
    if (!anchor) return;

    const route = routeOf(
      anchor,
      wraps.told(step.pawn),
      wraps.obstaclesOf(hook, viewTick, viewTick),
    );
    tow(bodies, step, hook.body!, [...route.slice(1), step.socket("hand")], this.#towLimits(hook));
  }

  #towLimits(hook: Hook): { speed: number; nearest: number } {
    return { speed: hook.reelSpeed, nearest: this.presetOf(hook).minLength };
  }

  #grip(kind: "grapple" | "tow", pawn: PawnId, hook: Hook, position: Vec3, tick: number) {
    const { pawns, wraps } = this.#context, hand = this.#hand(kind, pawn, hook, position);
    const bends = pawns.seam.read(pawn)?.get(this.ride.state)?.bends ?? wraps.told(pawn);
    const anchor = bends.length > 0 && hookAt(this.#context, hook, tick);
    if (!anchor) return { at: 1, position: hand };

    const traced = wraps.trace(hook, { from: anchor, to: hand, bends }, tick);
    const via = traced.bends.map(({ metres, position }) => ({
      at: metres / traced.metres,
      position,
    }));
    return { at: 1, position: hand, via };
  }

  /** A pawn hangs by a hand overhead, and tows with the one in front of it. */
  #hand(kind: "grapple" | "tow", pawn: PawnId, hook: Hook, position: Vec3): Vec3 {
    if (kind === "grapple") return handAt(position, this.presetOf(hook));

    const { pawns } = this.#context;
    const { offset } = pawns.get(pawn)!.sockets.find(({ name }) => name === "hand")!;
    return vec.add(position, turned(offset, pawns.view(pawn)?.yaw ?? 0));
  }
}
