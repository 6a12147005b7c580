import { rule, type Rules } from "../../../common/mod.ts";
import type { MoverOptions } from "./api.ts";

export const moverRules: Rules<Required<MoverOptions<string>>> = {
  name: rule.text({ min: 1, max: 40 }),
  version: rule.number({ min: 0, max: 1e9, integer: true, default: 1 }),
  accepts: rule.callback<Required<MoverOptions<string>>["accepts"]>(() => true),
};
