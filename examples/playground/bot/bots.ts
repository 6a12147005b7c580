// Bots in the player's own page. Each is a real client, with its own link and its own physics.

import { joinRoom, webrtc } from "ropekit";
import { type PlaygroundRoom, setup } from "../level/setup.ts";
import { loadWorld } from "../level/world.ts";
import { Errands } from "./errands.ts";

export class Bots {
  /** Hears how many there are, when one has joined or gone. */
  onChange: (count: number) => void = () => {};

  readonly #bots = new Map<PlaygroundRoom, Errands>();
  #owner: PlaygroundRoom | undefined;
  #added = 0;

  /** Has a bot join the room that this page's player is in. */
  async add(owner: PlaygroundRoom): Promise<void> {
    this.#owner = owner;
    const name = `Bot ${++this.#added}`, physics = await loadWorld();
    const transport = webrtc({ server: location.origin, remember: false });

    try {
      const room = await joinRoom({ ...setup(physics, name), transport, code: owner.code! });
      this.#bots.set(room, new Errands(room));
      this.onChange(this.#bots.size);
      room.on("closed", () => {
        this.#bots.delete(room);
        this.onChange(this.#bots.size);
        physics.dispose();
      });
    } catch (error) {
      physics.dispose();
      throw error;
    }
  }

  removeNewest(): void {
    [...this.#bots.keys()].at(-1)?.close();
  }

  update(now: number): void {
    for (const [room, errands] of this.#bots) {
      errands.think();
      room.update(now);
    }
  }

  /** Bots go with the page, so none must be left to inherit the room. */
  dismiss(): void {
    const host = this.#owner?.isHost && this.#owner.status === "playing" ? this.#owner : undefined;

    for (const room of this.#bots.keys()) {
      if (host?.players.get(room.player!)) host.players.remove(room.player!);
      room.close();
    }
  }
}
