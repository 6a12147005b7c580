import type { InteractableId } from "./api.ts";
import type { InteractableState } from "./state.ts";

/** On the host: puts each pickup back when its time has come. */
export function returnPickups(state: InteractableState): void {
  const { net, rows } = state, away = new Set<InteractableId>();

  rows.mirror((id, row) => {
    if (row && state.isTaken(row) && state.presetOf(row).returnTime !== null) away.add(id);
    else away.delete(id);
  });
  net.step("prepare", {
    host() {
      for (const id of away) if (net.tick >= rows.get(id)!.readyAt) state.write(id, 0);
    },
  });
}
