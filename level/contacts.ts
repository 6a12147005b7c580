import { pawnLoadsOn } from "../bridge/mod.ts";
import {
  type BodyId,
  Emitter,
  type Listenable,
  pose,
  readOptions,
  rule,
  type Rules,
  vec,
  type Vec3,
} from "../common/mod.ts";
import { defineFeature, type Feature, field, type Namespaces } from "../net/mod.ts";
import { bodies, type BodiesFeature, type Impact, type Motion, stillness } from "../physics/mod.ts";

/** The settings of `contacts()`. */
export interface ContactsOptions {
  /** The weakest blow that is told of. 0.01 to 1,000,000,000 N·s; default 10: 10 kg stopped from 1 m/s. */
  minImpulse?: number;
  /** Who hears. Default `"everyone"`. */
  audience?: "everyone" | "host";
}

/** A body striking something. */
export interface Contact {
  /** The body that struck: the faster, if both were moving. */
  readonly body: BodyId;
  /** The body that it struck, or `null` for level geometry. */
  readonly other: BodyId | null;
  /** On the surface that was struck. */
  readonly point: Vec3;
  /** Unit length to two decimals, pointing out of that surface. */
  readonly normal: Vec3;
  /** Summed over the tick, in N·s. */
  readonly impulse: number;
}

/** Blows between bodies, and against the level. Resting and leaning are not blows. */
export type Contacts = Listenable<{ contact: Contact }>;

/** What `contacts()` returns. */
export type ContactsFeature = Feature<"contacts", Contacts, Namespaces<[BodiesFeature]>>;

/** The strongest are kept, so that a collapsing stack cannot flood the link. */
const MOST_PER_TICK = 16;

/** Slower than this, in m/s, one thing is leaning on another and not striking it. */
const STRIKE_SPEED = 0.25;

/** An engine may lose a contact for this many ticks, in which a pawn's load speeds the body up. */
const LOST_TICKS = 2;

const MAX_IMPULSE = 1e9;

const contactsRules: Rules<Required<ContactsOptions>> = {
  minImpulse: rule.number({ min: 0.01, max: MAX_IMPULSE, unit: "N·s", default: 10 }),
  audience: rule.choice(["everyone", "host"], "everyone"),
};

/** Tells of bodies' hard contacts, as `room.contacts`. */
export function contacts(options?: ContactsOptions): ContactsFeature {
  const settings = readOptions("contacts()", contactsRules, options);

  return defineFeature({
    name: "contacts",
    version: 1,
    needs: [bodies()],
    settings,

    setup(net, { bodies, physics }): Contacts {
      const events = new Emitter<{ contact: Contact }>(net.log, ["contact"]);
      const struck = net.event("contact", {
        body: field.id<BodyId>(),
        other: field.nullable(field.id<BodyId>()),
        point: field.vector({ step: 1 / 256 }),
        normal: field.vector({ step: 1 / 128, limit: 1 }),
        impulse: field.number({ step: 0.01, min: 0, max: MAX_IMPULSE }),
      });
      struck.on((contact) => events.emit("contact", contact));

      const { engine } = physics, blows = new Map<string, Contact>();
      const loads = pawnLoadsOn(bodies);
      /** How each body moved as the tick began, before any pawn bore on it. */
      const motions = new Map<BodyId, Motion>();

      function velocityAt(body: BodyId | null, point: Vec3): Vec3 {
        if (body === null) return vec.ZERO;
        const motion = bodies.get(body)?.kinematic
          ? engine.motion(body, stillness())
          : motions.get(body);
        if (!motion) return vec.ZERO;

        const arm = vec.subtract(point, engine.pose(body, pose.identity()).position);
        return vec.add(motion.linear, vec.cross(motion.angular, arm));
      }

      bodies.seam.substep({
        start() {
          motions.clear();
          for (const body of bodies.ids()) {
            if (engine.isAwake(body)) motions.set(body, engine.motion(body, stillness()));
          }
        },
        after() {
          for (const impact of engine.impacts(0)) {
            const { subject, body, point, normal } = impact;
            const closing = vec.subtract(velocityAt(body, point), velocityAt(subject, point));
            const load = (loads.get(subject) ?? 0) + (loads.get(body!) ?? 0);
            const least = STRIKE_SPEED + LOST_TICKS * load;
            if (load === 0 || vec.dot(closing, normal) >= least) gather(blows, impact);
          }
        },
      });

      net.step("finish", {
        host() {
          const hard = [...blows.values()].filter(({ impulse }) => impulse >= settings.minImpulse);
          blows.clear();
          for (const blow of hard.sort((a, b) => b.impulse - a.impulse).slice(0, MOST_PER_TICK)) {
            struck.emit(blow, settings.audience);
          }
        },
      });

      return { on: events.on };
    },
  });
}

/** One blow may be spread over several substeps, and over several pieces of the level. */
function gather(blows: Map<string, Contact>, impact: Impact): void {
  const { subject: body, body: other, point, impulse } = impact;
  // An engine's unit vector is 32-bit, and may be a little longer than 1.
  const normal = vec.within(impact.normal, 1);
  const pair = other !== null && other < body ? `${other} ${body}` : `${body} ${other}`;

  const sum = blows.get(pair) ?? { body, other, point, normal, impulse: 0 };
  blows.set(pair, { ...sum, impulse: Math.min(sum.impulse + impulse, MAX_IMPULSE) });
}
