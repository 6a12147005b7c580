import { readOptions, RopekitError, rule, vec } from "../../../common/mod.ts";
import {
  defineFeature,
  type Feature,
  type Field,
  field,
  type Fields,
  type Namespaces,
  type Values,
} from "../../../net/mod.ts";
import { pawns, type PawnsFeature } from "../../feature.ts";
import { FOOTING_REACH, settleOn, type Support, WALKABLE } from "../../step/footing.ts";
import type { PawnReading, PawnStep } from "../../seam.ts";
import { velocityField } from "../../state.ts";
import type { Controller, ControllerOptions, ControllerTick, Movement } from "./api.ts";
import { moverRules } from "./settings.ts";

/** What `controller()` returns. */
export type ControllerFeature<Name extends string, Input extends Fields, State extends Fields> =
  Feature<Name, Controller<Values<Input>, Values<State>>, Namespaces<[PawnsFeature]>>;

const MOVEMENT_KEYS: readonly (keyof Movement)[] = ["position", "velocity", "mode"];

/** Makes a feature of a game's own movement step, which gains prediction, rides and slowdown. */
export function controller<
  const Name extends string,
  const Input extends Fields = Record<never, never>,
  const State extends Fields = Record<never, never>,
>(options: ControllerOptions<Name, Input, State>): ControllerFeature<Name, Input, State> {
  const fields = rule.record(
    rule.instance<Field<unknown>>("a field, such as field.boolean()", ["accept"]),
  );
  const { version, accepts, state: stateFields } = readOptions("controller()", {
    ...moverRules,
    input: fields,
    state: fields,
    step: rule.callback(),
    follow: rule.optional(rule.callback()),
    setDown: rule.optional(rule.callback()),
  }, options);

  const taken = MOVEMENT_KEYS.find((key) => key in stateFields);
  if (taken) {
    const message =
      `controller().state cannot have the key "${taken}": every controller has it already.`;
    throw new RopekitError("invalid-value", message);
  }

  // A schema that is left out is inferred as the empty one.
  const { name, input: inputFields = {} as Input, state: ownFields = {} as State } = options;
  type Whole = Movement & Values<State>;

  return defineFeature({
    name,
    version,
    needs: [pawns()],

    setup(net, { bodies, pawns: { seam } }): Controller<Values<Input>, Values<State>> {
      const input = net.input("input", inputFields);
      const own = seam.part(`${name} state`, field.object(ownFields));
      // Whatever the velocity differs from this by was the kit's doing.
      const lastVelocity = seam.part(`${name} velocity`, velocityField());

      function load(pawn: PawnReading): Whole {
        const { position, velocity, mode } = pawn.motion;
        // Copies, since movement code likes to work in place, and a replay needs the originals.
        return structuredClone({ ...pawn.get(own), position, velocity, mode });
      }

      function save(step: PawnStep, before: Whole, change: Partial<Whole>): void {
        const { position, velocity, mode, ...rest } = { ...before, ...change };
        step.move({ position, velocity, mode });
        step.set(own, own.field.accept(rest, `${name}.state`));
      }

      function supportAt(step: PawnStep, { position, mode }: Movement): Support | null {
        const { shape, rise } = seam.shapeOf(step.info, mode);
        const centre = vec.addScaled(position, vec.UP, rise);
        const hit = step.world.sweep(shape, centre, vec.addScaled(centre, vec.UP, -FOOTING_REACH));
        return hit && hit.normal.y >= WALKABLE ? hit : null;
      }

      function tickOf(step: PawnStep): ControllerTick<Values<Input>> {
        const { pawn, controls, wish, seconds, world } = step;
        return {
          pawn,
          input: step.input(input),
          controls,
          wish,
          seconds,
          // Read only when it is asked for, so that a step that never asks is noticed.
          get speedFactor() {
            return step.speedFactor;
          },
          push: vec.subtract(step.motion.velocity, step.get(lastVelocity)),
          isReplay: step.role === "replay",
          world,
          slide: (from, to) => step.slide(from, to),
          pushBody: (body, impulse, point) => step.pushBody(body, impulse, point),
        };
      }

      seam.bridge(name, {
        accepts,

        step(step) {
          const state = load(step);
          const from = step.motion.position;
          save(step, state, options.step(state, tickOf(step)));
          step.set(lastVelocity, step.motion.velocity);

          // After that, so that the velocity of a lift which it leaves or lands on counts as a push.
          step.move(settleOn(bodies, step, from, step.motion, supportAt(step, step.motion)));
        },

        follow: (step, target) =>
          options.follow?.(load(step), target, tickOf(step)) ??
            step.slide(step.motion.position, target),

        leave(step) {
          const state = { ...load(step), mode: "falling" };
          save(step, state, options.setDown?.(state) ?? {});
          step.set(lastVelocity, vec.ZERO);
        },
      });

      return {
        input: (change) => input.set(change),
        state(pawn) {
          const reading = seam.read(pawn);
          return reading?.info.bridge === name ? load(reading) : undefined;
        },
      };
    },
  });
}
