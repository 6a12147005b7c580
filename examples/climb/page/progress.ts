// The corner that shows the level, the clock and what to do next, and news of the climb.

import { element, setText } from "../../shared/page/dom.ts";
import { hud } from "../../shared/page/hud.ts";
import { notify } from "../../shared/page/notices.ts";
import { objectiveOf } from "../objective.ts";
import type { ClimbRoom } from "../rules/setup.ts";
import { clock, titleOf } from "./wording.ts";

/** Returns what to call each frame. */
export function addProgress(room: ClimbRoom): () => void {
  const title = element("span"), time = element("span"), task = element("p", { role: "status" });
  const header = element("header", {}, title, time);
  hud().append(element("aside", { className: "objective panel" }, header, task));

  let before = room.climb.progress();

  return () => {
    const now = room.climb.progress();
    if (now.camp > before.camp) notify("Checkpoint reached");
    if (now.falls > before.falls) notify("Back to the last flag");
    before = now;

    setText(title, titleOf(room.levels.key));
    setText(time, clock(now.seconds));
    setText(task, objectiveOf(room)?.text ?? "");
  };
}
