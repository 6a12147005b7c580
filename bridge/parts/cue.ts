import { Emitter, type PawnId } from "../../common/mod.ts";
import { field, type Fields, type Values } from "../../net/mod.ts";
import type { Cue, CueOptions } from "../seam.ts";
import type { PawnState } from "../state.ts";

/** Predicted cues that are remembered. One that the host never confirms just falls off the end. */
const REMEMBERED = 256;

/** Frames by which the host may fire a cue earlier or later than its owner did. */
const SLACK = 6;

/** Declares an event that its owner predicts, and does not hear again when the host confirms it. */
export function declareCue<S extends Fields>(
  state: PawnState,
  name: string,
  fields: S,
  { same = () => true }: CueOptions<Values<S>> = {},
): Cue<Values<S>> {
  const { net } = state, value = field.object(fields);
  const event = net.event(name, {
    pawn: field.id<PawnId>(),
    frame: field.nullable(field.integer({ min: 0 })),
    value,
  });
  const emitter = new Emitter<{ cue: { pawn: PawnId; value: Values<S> } }>(net.log, ["cue"]);
  const predicted: { pawn: PawnId; frame: number; value: Values<S> }[] = [];

  event.on(({ pawn, frame, value }) => {
    const match = predicted.findIndex((own) =>
      own.pawn === pawn && frame !== null && Math.abs(own.frame - frame) <= SLACK &&
      same(own.value, value)
    );
    if (match >= 0) predicted.splice(match, 1);
    else emitter.emit("cue", { pawn, value });
  });

  return {
    on: (listener) => emitter.on("cue", ({ value, pawn }) => listener(value, pawn)),

    fire({ pawn, role, frame, info }, given, audience = "everyone") {
      if (role === "host") {
        const hearers = audience === "owner" ? info.player : audience;
        if (hearers !== null) event.emit({ pawn, frame, value: given }, hearers);
      }
      if (role !== "predict" || audience === "host") return;

      const accepted = value.accept(given, name);
      if (predicted.push({ pawn, frame: frame!, value: accepted }) > REMEMBERED) predicted.shift();
      net.defer(() => emitter.emit("cue", { pawn, value: accepted }));
    },
  };
}
