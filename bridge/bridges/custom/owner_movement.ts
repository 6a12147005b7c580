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
      /** The sums of all that the kit has added to a pawn's velocity and to its position. */
      const nudges = {
        pushed: field.vector({ step: 1 / 1024 }),
        moved: field.vector({ step: 1 / 8192 }),
      };

      const claims = net.input("claim", {
        claim: field.nullable(field.object({
          pawn: field.id<PawnId>(),
          placing,
          position: placeField(),
          velocity: velocityField(),
          mode: field.text(24),
          /** As far as the claim allows for them. */
          ...nudges,
        })),
      });
      const accountField = field.object({
        /** Rises whenever the kit puts the pawn somewhere. Claims made before that are void. */
        placing,
        isWaiting: field.boolean(),
        lastVelocity: velocityField(),
        /** As sums, a replay cannot hand one out twice. */
        ...nudges,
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
        const { claim } = step.input(claims),
          { placing, pushed, moved, allowance: saved } = step.get(account);
        const limits = { level: maxSpeed * step.speedFactor, vertical: maxVerticalSpeed };
        const allowance = earn(saved, limits, step.seconds);
        amend(step, { allowance });
        if (claim?.pawn !== step.pawn || claim.placing !== placing) return;

        const { mode } = claim;
        const position = vec.add(claim.position, vec.subtract(moved, claim.moved));
        const velocity = vec.add(claim.velocity, vec.subtract(pushed, claim.pushed));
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
        hasOwnPhysics: true,
        follow(step, target) {
          const { position } = step.motion, reached = step.slide(position, target);
          // A ride ends with a placing. A rope moves the pawn while its owner does too.
          const move = step.riding === null ? vec.subtract(reached, position) : vec.ZERO;
          amend(step, { moved: vec.add(step.get(account).moved, move) });
          return reached;
        },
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
      let told: { pawn: PawnId; placing: number; pushed: Vec3; moved: Vec3 } | undefined;

      return {
        report(given) {
          const movement = readOptions(`${name}.report`, reportRules, given);
          const own = pawns.own === null ? undefined : pawns.seam.read(pawns.own);
          if (own?.info.bridge !== name) {
            claims.set({ claim: null });
            return told = undefined;
          }

          const { pawn, motion, speedFactor } = own,
            { placing, moved, isWaiting, ...sums } = own.get(account);
          // The last step's push is not in the sum yet, and must come with that step's move.
          const pushed = vec.add(sums.pushed, vec.subtract(motion.velocity, sums.lastVelocity));
          const isFree = own.riding === null && !isWaiting;
          const known = isFree && told?.pawn === pawn && told.placing === placing
            ? told
            : undefined;
          told = { pawn, placing, pushed, moved };

          if (!known) {
            const place = {
              position: vec.copy(motion.position),
              velocity: vec.copy(motion.velocity),
            };
            claims.set({ claim: { ...told, ...movement, ...place } });
            return { place, push: vec.of(), speedFactor };
          }

          claims.set({ claim: { ...known, ...movement } });
          const position = vec.add(movement.position, vec.subtract(moved, known.moved));
          const place = vec.equal(moved, known.moved)
            ? null
            : { position, velocity: movement.velocity };
          return { place, push: vec.subtract(pushed, known.pushed), speedFactor };
        },
      };
    },
  });
}
