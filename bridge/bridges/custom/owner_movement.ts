import { describe, type PawnId, readOptions, rule, vec, type Vec3 } from "../../../common/mod.ts";
import {
  defineFeature,
  type Feature,
  field,
  type Namespaces,
  type Value,
} from "../../../net/mod.ts";
import { pawns, type PawnsFeature } from "../../feature.ts";
import type { PawnStep } from "../../seam.ts";
import { MAX_SPEED } from "../../settings.ts";
import { placeField, velocityField } from "../../state.ts";
import type { OwnerMovement, OwnerMovementOptions } from "./api.ts";
import { moverRules } from "./settings.ts";
import { earn, spend } from "./speed_check.ts";

/** What `ownerMovement()` returns. */
export type OwnerMovementFeature<Name extends string> = Feature<
  Name,
  OwnerMovement,
  Namespaces<[PawnsFeature]>
>;

/** Placings are counted round in this many. */
const PLACINGS = 256;

const reportRules = {
  position: rule.vector({ unit: "m" }),
  velocity: rule.vector({ unit: "m/s", limit: MAX_SPEED }),
  mode: rule.text({ max: 24, default: "" }),
};

/**
 * Makes a feature for movement code that cannot be replayed. The owner moves its pawn and says
 * where it is. The host checks its speed, but not walls.
 */
export function ownerMovement<const Name extends string>(
  options: OwnerMovementOptions<Name>,
): OwnerMovementFeature<Name> {
  const speed = { min: 0.1, max: MAX_SPEED, unit: "m/s" };
  const { version, accepts, maxSpeed, maxVerticalSpeed } = readOptions("ownerMovement()", {
    ...moverRules,
    maxSpeed: rule.number(speed),
    maxVerticalSpeed: rule.number({ ...speed, default: 60 }),
  }, options);
  const { name } = options;

  return defineFeature({
    name,
    version,
    needs: [pawns()],
    settings: { maxSpeed, maxVerticalSpeed },

    setup(net, { pawns }): OwnerMovement {
      const placing = field.integer({ min: 0, max: PLACINGS - 1 });
      const amount = field.number({ step: 1 / 8192, min: 0 });

      const claims = net.input("claim", {
        claim: field.nullable(field.object({
          pawn: field.id<PawnId>(),
          placing,
          position: placeField(),
          velocity: velocityField(),
          mode: field.text(24),
        })),
      });
      const accountField = field.object({
        /** Rises whenever the kit puts the pawn somewhere. Claims made before that are void. */
        placing,
        isWaiting: field.boolean(),
        lastVelocity: velocityField(),
        /** The sum of all pushes, so that a replay cannot hand one out twice. */
        pushed: field.vector({ step: 1 / 1024 }),
        allowance: field.object({ level: amount, vertical: amount, momentum: amount }),
      });
      const account = pawns.seam.part(`${name} account`, accountField);

      function amend(step: PawnStep, change: Partial<Value<typeof accountField>>): void {
        step.set(account, { ...step.get(account), ...change });
      }

      function takePush(step: PawnStep): void {
        const { lastVelocity, pushed, allowance } = step.get(account);
        const push = vec.subtract(step.motion.velocity, lastVelocity);
        const momentum = Math.min(allowance.momentum + vec.length(push), MAX_SPEED);
        amend(step, { pushed: vec.add(pushed, push), allowance: { ...allowance, momentum } });
      }

      function takeClaim(step: PawnStep): void {
        const { claim } = step.input(claims), { placing, allowance: saved } = step.get(account);
        const limits = { level: maxSpeed * step.speedFactor, vertical: maxVerticalSpeed };
        const allowance = earn(saved, limits, step.seconds);
        amend(step, { allowance });
        if (claim?.pawn !== step.pawn || claim.placing !== placing) return;

        const { position, velocity, mode } = claim;
        const left = spend(allowance, vec.subtract(position, step.motion.position));
        if (left) {
          // A ride or a throw starts from this velocity, so it is held to the limits too.
          const level = vec.limit({ ...velocity, y: 0 }, limits.level + allowance.momentum);
          const { y } = vec.limit(vec.of(0, velocity.y, 0), limits.vertical + allowance.momentum);
          step.move({ position, velocity: { ...level, y }, mode });
          return amend(step, { allowance: left });
        }

        amend(step, { placing: (placing + 1) % PLACINGS });
        net.log.warn(
          `too fast ${name}`,
          `The controller ${
            describe(name)
          } moved a pawn faster than its limits allow, and the pawn was put back. Does it scale its speed by speedFactor?`,
        );
      }

      pawns.seam.bridge(name, {
        accepts,
        follow: (step, target) => step.slide(step.motion.position, target),
        wait: (step) => amend(step, { isWaiting: true }),

        step(step) {
          takePush(step);
          takeClaim(step);
          amend(step, { isWaiting: false, lastVelocity: step.motion.velocity });
        },

        leave(step) {
          const { placing, allowance } = step.get(account), { velocity } = step.motion;
          step.move({ mode: "falling" });
          amend(step, {
            placing: (placing + 1) % PLACINGS,
            lastVelocity: velocity,
            allowance: { ...allowance, momentum: Math.min(vec.length(velocity), MAX_SPEED) },
          });
        },
      });

      /** What the game's own code has been told. */
      let told: { pawn: PawnId; placing: number; pushed: Vec3 } | undefined;

      return {
        report(given) {
          const movement = readOptions(`${name}.report`, reportRules, given);
          const own = pawns.own === null ? undefined : pawns.seam.read(pawns.own);
          if (own?.info.bridge !== name) {
            claims.set({ claim: null });
            return told = undefined;
          }

          const { pawn, motion, speedFactor } = own,
            { placing, pushed, isWaiting } = own.get(account);
          const isFree = own.riding === null && !isWaiting;
          const known = isFree && told?.pawn === pawn && told.placing === placing
            ? told
            : undefined;
          const place = known
            ? null
            : { position: vec.copy(motion.position), velocity: vec.copy(motion.velocity) };

          told = { pawn, placing, pushed };
          claims.set({ claim: { pawn, placing, ...movement, ...place } });
          return { place, push: vec.subtract(pushed, known?.pushed ?? pushed), speedFactor };
        },
      };
    },
  });
}
