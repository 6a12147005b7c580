import assert from "node:assert/strict";
import { seededRandom } from "../../common/mod.ts";
import { interactables } from "../../mod.ts";
import { at, FAR, scene, testBothSides } from "../scene.ts";

const PRESETS = {
  button: { cooldown: 0.5 },
  winch: { behaviour: "hold", holdTime: 0.5, cooldown: 0.4, cooldownOnCancel: true },
  coin: { behaviour: "pickup", returnTime: 1 },
  slow: { behaviour: "pickup", returnTime: 12 },
};

const workshop = (options) =>
  scene({
    features: [interactables({ presets: PRESETS })],
    clients: 2,
    link: FAR,
    spawn: () => at(),
    ...options,
  });

const spawn = (room, preset) => room.interactables.spawn({ preset, position: at(0, 1, -1) });

/** What a game knows that reads each interactable once, and from then on only listens. */
function follow({ interactables }) {
  const known = new Map(), heard = [];
  const read = (id) => {
    const { value, phase, locked } = interactables.get(id);
    return { value, phase, locked };
  };
  interactables.on("spawned", ({ interactable }) => known.set(interactable, read(interactable)));
  interactables.on("removed", ({ interactable }) => known.delete(interactable));
  interactables.on("lock-changed", ({ interactable, locked }) => {
    known.get(interactable).locked = locked;
  });
  for (const key of ["value", "phase"]) {
    interactables.on(`${key}-changed`, ({ interactable, previous, [key]: now }) => {
      assert.equal(previous, known.get(interactable)[key]);
      assert.notEqual(previous, now);
      known.get(interactable)[key] = now;
      heard.push(now);
    });
  }
  return {
    heard,
    check: () =>
      assert.deepEqual(known, new Map([...interactables.ids()].map((id) => [id, read(id)]))),
  };
}

testBothSides("a use, a timer and host code each change the value or the phase", async (side) => {
  using game = await workshop();
  const followers = game.rooms.map(follow), { interactables: hosted } = game.host;
  const [button, winch] = ["button", "winch"].map((preset) => spawn(game.host, preset));
  game.run(0.5);

  function assertHeard(act, expected, byUser = expected) {
    act();
    game.run(2);
    game.rooms.forEach((room, index) => {
      const isPredicting = room === side(game) && !room.isHost;
      assert.deepEqual(followers[index].heard.splice(0), isPredicting ? byUser : expected);
    });
  }
  const { use } = side(game).interactables;
  assertHeard(() => use(button), [1, "cooldown", "idle"]);
  assertHeard(() => hosted.setValue(button, 7), [7]);
  assertHeard(() => hosted.setValue(button, 7), []);
  assertHeard(() => hosted.setEnabled(button, false), ["disabled"]);
  assertHeard(
    () => use(winch),
    ["engaged", "cooldown", 1, "idle"],
    ["engaged", "idle", 1, "cooldown", "idle"],
  );
});

testBothSides("a peer hears what changed during its outage", async (side) => {
  using game = await workshop();
  const away = game.clients[1], { heard, check } = follow(away);
  const [door, coin] = ["door", "pickup"].map((preset) => spawn(game.host, preset));
  game.run(0.5);
  let uses = 0;
  away.interactables.on("used", () => uses++);

  game.peerOf(away).disconnect();
  game.run(17);
  for (const id of [door, coin]) side(game).interactables.use(id);
  game.run(1);
  game.host.interactables.setLocked(door, true);
  game.peerOf(away).reconnect();
  game.run(8);

  assert.deepEqual([heard, uses], [[1, 1, "disabled"], 0]);
  check();
});

testBothSides("a follower that was ahead of the new host hears its value go back", async (side) => {
  using game = await workshop({ clients: 3 });
  const [heir, , ahead] = game.clients, user = side(game).isHost ? game.host : ahead;
  const { heard, check } = follow(ahead), coin = spawn(game.host, "slow");
  game.run(2);

  game.peerOf(heir).setLink({ loss: 1 });
  user.interactables.use(coin);
  game.run(0.6);
  assert.deepEqual(heard, [1, "cooldown"]);
  game.crash(game.host);
  game.run(0.2);
  game.peerOf(heir).setLink(FAR);
  game.run(8);

  assert.ok(heir.isHost);
  assert.deepEqual(heard, [1, "cooldown", 0, "idle"]);
  check();
});

Deno.test("listeners know what get gives, on every frame of random play", async () => {
  for (const seed of [1, 2, 3]) {
    using game = await workshop({ clients: 3, seed });
    const random = seededRandom(seed), pick = (list) => list[Math.floor(random() * list.length)];
    const followers = new Map(game.rooms.map((room) => [room, follow(room)]));
    const presets = ["button", "winch", "winch", "coin", "door", "lever", "pickup"];
    for (const preset of presets) spawn(game.host, preset);

    const play = (seconds) => {
      for (let frame = 0; frame < seconds * 60; frame++) {
        const room = pick([...followers.keys()]), { interactables: own } = room;
        const id = pick([...own.ids()]), roll = random();
        if (id !== undefined && roll < 0.15) own.use(id);
        else if (roll < 0.17) own.release();
        else if (room.isHost && roll < 0.4) {
          pick([
            () => own.setValue(id, pick([0, 1])),
            () => own.setEnabled(id, random() < 0.8),
            () => own.get(id).preset === "door" && own.setLocked(id, random() < 0.5),
            () => [spawn(room, own.get(id).preset), own.remove(id)],
          ])();
        }
        game.run(1 / 60);
        for (const { check } of followers.values()) check();
      }
    };

    play(4);
    game.peerOf(game.clients[2]).stall(2);
    play(3);
    const joiner = await game.join();
    followers.set(joiner, follow(joiner));
    game.run(1 / 60);
    play(2);
    if (seed % 2) game.crash(game.host);
    else game.host.close();
    followers.delete(game.host);
    play(9);

    assert.ok(game.clients.some((room) => room.isHost));
    for (const { heard } of followers.values()) assert.ok(heard.length > 30);
  }
});
