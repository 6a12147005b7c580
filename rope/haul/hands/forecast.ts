// On a client with prediction(): what its own hands do to a rope that moves a load. It is the host's
// rule for one pawn on its feet. What helpers add is known only from the host's last word.

import type { HaulForecast } from "../../../bridge/mod.ts";
import { vec } from "../../../common/mod.ts";
import type { Input } from "../../../net/mod.ts";
import type { HaulContext } from "../context.ts";
import { TAUT } from "../host/force_balance.ts";
import { level } from "../pawn/posture.ts";
import { draggingSpeed } from "./pace.ts";

export function forecastHauls(context: HaulContext, input: Input<{ pull: number }>): HaulForecast {
  const { haulSpeed, strength } = context.settings;

  return (step, { inward, slack, load, lag, drive: told }) => {
    if (step.motion.mode === "falling") return { drive: told, taken: 0 };

    const { pull } = step.input(input);
    const retreat = Math.max(0, -vec.dot(step.wish, vec.normalize(level(inward))));
    const speed = pull > 0 ? pull * haulSpeed : retreat > 0 ? draggingSpeed(context, load) : 0;
    const margin = TAUT + (pull > 0 ? 0 : speed * lag);
    const force = Math.max(told.force, strength * Math.max(pull, retreat));
    return {
      drive: slack < margin && speed > 0 ? { speed, force } : { speed: 0, force: 0 },
      taken: Math.min(pull * haulSpeed * step.seconds, Math.max(slack, 0)),
    };
  };
}
