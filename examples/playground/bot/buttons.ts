import { button } from "../../shared/page/dom.ts";
import { notify } from "../../shared/page/notices.ts";
import type { PlaygroundRoom } from "../level/setup.ts";
import type { Bots } from "./bots.ts";

/** One button that adds a bot, and while this page has any, one that removes the newest. */
export function botButtons(bots: Bots, room: PlaygroundRoom): HTMLElement[] {
  const remove = Object.assign(button("Remove a bot", () => bots.removeNewest()), { hidden: true });
  bots.onChange = (count) => remove.hidden = count === 0;

  const add = () => bots.add(room).catch((error) => notify(`No bot: ${error.message}`));
  return [button("Add a bot", add), remove];
}
