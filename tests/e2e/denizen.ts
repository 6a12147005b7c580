import { hostRoom, joinRoom, webrtc } from "ropekit";
import { setup } from "../../examples/playground/level/setup.ts";
import { loadWorld } from "../../examples/playground/level/world.ts";
import { TEST_ADDRESS } from "./harness/mod.ts";

/** A player of the playground in this process, over a real transport. With a `code` it joins. */
export async function denizen(transportOptions, options = {}) {
  const physics = await loadWorld();
  const transport = webrtc({ bindAddress: TEST_ADDRESS, ...transportOptions });
  const open = options.code ? joinRoom : hostRoom;
  const room = await open({ ...setup(physics, "denizen"), transport, ...options });
  const frames = setInterval(() => room.update(performance.now()), 1000 / 60);

  return Object.assign(room, {
    [Symbol.dispose]() {
      clearInterval(frames);
      room.close();
      physics.dispose();
    },
  });
}
