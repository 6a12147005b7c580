// What a pawn may ask to do with cargo. The host and the pawn's owner share the checks.

import type { PawnStep } from "../../../bridge/mod.ts";
import { type BodyId, type RopeId, vec } from "../../../common/mod.ts";
import { field, type Request } from "../../../net/mod.ts";
import type { Ray } from "../../../request/mod.ts";
import type { HangReason, UnhookReason } from "../api.ts";
import type { CargoLines } from "./cargo.ts";
import type { HaulContext } from "../context.ts";

/** In m: how far along a view a body is looked for. Each one found is still checked for reach. */
const LOOKING_RANGE = 10;

export class CargoRequests {
  readonly hang: Request<{ readonly body: BodyId; readonly line: RopeId | null }, HangReason>;
  readonly unhook: Request<{ readonly body: BodyId }, UnhookReason>;

  readonly #context: HaulContext;
  readonly #cargo: CargoLines;

  constructor(context: HaulContext, cargo: CargoLines) {
    const { targets: { seam }, settings } = this.#context = context, body = field.id<BodyId>();
    this.#cargo = cargo;

    this.hang = seam.verb("hang", {
      args: { body, line: field.nullable(field.id<RopeId>()) },
      reasons: [
        "invalid-target",
        "wrong-preset",
        "invalid-anchor",
        "already-held",
        "out-of-reach",
        "no-line-of-sight",
      ],
      check: (step, { body, line }) =>
        line === null ? "invalid-target" : cargo.refusal(body, line) ??
          this.#reachRefusal(step, body, line) ?? this.#slingRefusal(step, body, line),
      effect(step, { body, line }) {
        if (step.role === "host" && line !== null) cargo.hang(body, line, settings.sling);
      },
      candidates: (ray) => this.#bodyAlong(ray, (body) => this.hangArguments(body)),
    });

    this.unhook = seam.verb("unhook", {
      args: { body },
      reasons: ["invalid-target", "out-of-reach", "no-line-of-sight"],
      check: (step, { body }) => {
        const line = cargo.describe(body, step.viewTick)?.line;
        return line === undefined ? "invalid-target" : this.#reachRefusal(step, body, line);
      },
      effect(step, { body }) {
        if (step.role === "host") cargo.unhook(body, "requested");
      },
      candidates: (ray) => this.#bodyAlong(ray, (body) => ({ body })),
    });
  }

  hangArguments(body: BodyId, line?: RopeId): { body: BodyId; line: RopeId | null } {
    const { bodies, ropes } = this.#context, position = bodies.pose(body)?.position;
    const only = (rope: RopeId) => ropes.get(rope)?.mode === "zipline";
    return {
      body,
      line: line ?? (position && ropes.nearestToPoint(position, { only }))?.rope ?? null,
    };
  }

  /** Reach is to the body's near side, as its player saw it. */
  #reachRefusal(step: PawnStep, body: BodyId, line: RopeId) {
    const { bodies, ropes, targets: { seam } } = this.#context;
    const centre = bodies.seam.poseAt(body, seam.seenTick(step))?.position;
    if (!centre) return "invalid-target";

    const filter = { statics: false, bodies: (other: BodyId) => other === body };
    const point = step.world.raycast(step.eye, centre, filter)?.point ?? centre;
    return seam.reaches(step, point, ropes.seam.presetOf(line)!.reach, [body]);
  }

  #slingRefusal(step: PawnStep, body: BodyId, line: RopeId) {
    const { bodies, settings, targets: { seam } } = this.#context;
    const { position } = bodies.seam.poseAt(body, seam.seenTick(step))!;
    const trolley = this.#cargo.startFor(line, position)!;

    if (vec.distance(trolley, position) > settings.slingReach + seam.slack(step)) {
      return "out-of-reach";
    }
    return step.world.raycast(position, trolley, { bodies: false })
      ? "no-line-of-sight"
      : undefined;
  }

  #bodyAlong<Args>({ origin, direction }: Ray, argumentsFor: (body: BodyId) => Args) {
    const end = vec.addScaled(origin, direction, LOOKING_RANGE);
    const hit = this.#context.physics.raycast(origin, end);
    if (!hit || hit.body === null) return [];
    return [{ kind: "body", id: hit.body, point: hit.point, args: argumentsFor(hit.body) }];
  }
}
