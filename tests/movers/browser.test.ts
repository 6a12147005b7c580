// The removals game in Chromium, played with keys. Each step waits for a state, and not for a time.

import assert from "node:assert/strict";
import { serveExamples } from "../../examples/serve.ts";
import { browserTest, launchChromium, until } from "../e2e/harness/mod.ts";
import { assertNoProblems, at, Visitor } from "../e2e/playground.ts";

const CREW = "<img src=x onerror=alert(1)>";

/** The middle of the front door, which is at z = 0. The sofa starts in line with it. */
const DOOR_X = 2;

/** The sofa's middle is 0.45 m up on the floor, and comes to rest at about 0.7 m in both hands. */
const LIFTED_Y = 0.65;

class Mover extends Visitor {
  override state() {
    return this.read(({ bodies, carry, movers, pawns }) => {
      const { body } = movers.items().find(({ kind }) => kind === "sofa");
      const leaves = [...bodies.ids()].filter((id) => bodies.get(id).kind === "door").slice(0, 2);
      return {
        ...pawns.view(pawns.own).position,
        sofa: { ...bodies.pose(body).position, holders: carry.holdersOf(body).length },
        leaves: leaves.map((id) => bodies.pose(id).position.z),
      };
    });
  }

  press(name) {
    return this.page.getByRole("button", { name, exact: true }).last().click();
  }

  /** Walks along an axis, facing along z, in shorter steps as it nears. */
  async go(axis, goal, [less, more]) {
    await until(`a walk to ${axis} = ${goal}`, async () => {
      const left = goal - (await this.state())[axis];
      if (Math.abs(left) < 0.2) return true;
      await this.tap(left < 0 ? less : more, Math.min(400, 30 + 120 * Math.abs(left)));
    }, 90);
  }

  /** The loudest of the others' voices over a second and a half, which holds a beep. */
  loudness() {
    return this.page.evaluate(async () => {
      const analyser = new AnalyserNode(voices.context, { fftSize: 32768 });
      const samples = new Float32Array(32768), end = voices.context.currentTime + 1.5;
      voices.output.connect(analyser);

      let peak = 0;
      while (voices.context.currentTime < end) {
        await new Promise((resolve) => setTimeout(resolve, 100));
        analyser.getFloatTimeDomainData(samples);
        peak = samples.reduce((most, sample) => Math.max(most, sample), peak);
      }
      voices.output.disconnect(analyser);
      return peak;
    });
  }
}

browserTest("two pages meet by the room list, and carry the sofa out", async (test) => {
  await using site = await serveExamples({ port: 0 });
  await using browser = await launchChromium({ microphone: "granted" });
  const dialogs = [];

  async function visit(name) {
    const tab = await browser.open(`${site.url}movers/?quality=none&view=first&name=${name}`);
    tab.page.setDefaultTimeout(90_000);
    tab.page.on("dialog", (dialog) => dialogs.push(dialog.message()) && dialog.dismiss());
    return new Mover(tab);
  }
  const host = await visit("host"), guest = await visit("guest"), both = [host, guest];
  const roster = ({ page }) => page.locator(".roster li");

  await test.step("the list shows a crew's name as text, and leads to its room", async () => {
    await guest.page.getByText("Nobody is at work yet").waitFor();
    await host.page.getByLabel("Crew name").fill(CREW);
    await host.press("Start");
    await host.arrived();
    await roster(host).getByText("Bot").waitFor();

    const row = guest.page.getByRole("list", { name: "Crews at work" }).getByRole("listitem");
    assert.equal(await row.locator("bdi").textContent(), CREW);
    assert.equal(await row.locator("small").textContent(), "1 of 4");
    assert.equal(await guest.page.locator("img").count(), 0);

    await guest.press("Join");
    await guest.arrived();
    await roster(host).getByText("Bot").waitFor({ state: "detached" });
    assert.equal(await guest.page.locator(".room bdi").textContent(), CREW);
    assert.deepEqual(await roster(guest).locator("span").allTextContents(), ["host", "guest"]);
  });

  await test.step("they push the doors open, and bear the sofa through", async () => {
    const across = ["a", "d"], along = ["w", "s"];
    await guest.go("x", DOOR_X, across);
    await guest.go("z", -1.9, along);
    await guest.go("x", 3.3, across);
    await host.go("x", DOOR_X, across);
    await Promise.all([guest.go("z", -6.3, along), host.go("z", -1.7, along)]);
    await guest.go("x", DOOR_X, across);
    assert.ok((await host.state()).leaves.every((z) => z < -0.1), "The doors opened inward.");

    await Promise.all([[host, -3], [guest, -5]].map(async ([mover, z]) => {
      await mover.aim(at(DOOR_X, 0.7, z));
      await mover.answer("Lift the sofa", "e");
      await mover.sees("two pairs of hands", ({ sofa }) => sofa.holders === 2);
      await mover.aim(at(DOOR_X, 1.35, z));
    }));
    await host.sees("the sofa to rise", ({ sofa }) => sofa.y > LIFTED_Y);

    // The host goes backward. Each keeps to the door's middle, and waits if it is ahead.
    const spacing = (await host.state()).z - (await guest.state()).z, heights = [];
    const step = (mover, { x }, isAhead, forward, [less, more]) =>
      Math.abs(x - DOOR_X) > 0.2
        ? mover.tap(x > DOOR_X ? less : more, 80)
        : isAhead || mover.tap(forward, 200);

    await until("the sofa to be outside", async () => {
      const [front, back] = await Promise.all(both.map((mover) => mover.state()));
      const stretch = front.z - back.z - spacing;
      assert.equal(front.sofa.holders, 2, JSON.stringify({ front, back }));
      if (Math.abs(front.sofa.z) < 1) heights.push(front.sofa.y);
      if (Math.min(front.sofa.z, back.sofa.z) > 2) return true;

      await Promise.all([
        step(host, front, stretch > 0.2, "s", ["a", "d"]),
        step(guest, back, stretch < -0.2, "w", ["d", "a"]),
      ]);
    }, 120);

    assert.ok(Math.max(...heights) > LIFTED_Y, `It passed the door at heights of ${heights}.`);
    for (const mover of both) await mover.answer("Let go", "e");
    await guest.sees("it to be down", ({ sofa }) => sofa.holders === 0 && sofa.y < 0.5);
    assert.notEqual(await guest.page.getByRole("timer").textContent(), "5:00");
  });

  await test.step("a voice carries across the path, and not across the garden", async () => {
    for (const mover of both) await mover.press("Talk");
    await roster(host).filter({ hasText: "guest" }).getByText("talking").waitFor();
    await until("a voice", async () => await host.loudness() > 0.01);

    await host.read((room, pawn) => room.pawns.teleport(pawn, { x: -12, y: 0, z: 19 }), guest.pawn);
    await until("silence", async () => await host.loudness() < 0.0005);
  });

  await test.step("the tally outlasts the room, and a reload", async () => {
    // The rest of the job is played in playing.test.ts.
    await host.read(({ bodies, movers }) =>
      movers.items().forEach(({ body }, index) => {
        const y = 0.52 + bodies.get(body).shape.size.y / 2, rotation = { x: 0, y: 0, z: 0, w: 1 };
        const position = { x: index % 2 ? 2.8 : 1.45, y, z: 9.6 + index * 0.68 };
        bodies.teleport(body, { position, rotation });
      })
    );
    const tallyOn = ({ page }) => page.getByRole("region", { name: "Pay" }).locator(".tally");
    const [tally] = (await tallyOn(guest).textContent()).match(/\$[\d,]{5} in 1 job/);

    await guest.press("Next job");
    await host.page.getByRole("timer").getByText("5:00").waitFor();

    // The pages share their storage, and an heir that has never hosted has no save.
    const saves = () =>
      guest.page.evaluate('localStorage.getItem("ropekit-examples:movers-saves")');
    assert.ok(await saves());
    await guest.page.evaluate("localStorage.clear()");
    await host.press("Leave");
    await host.page.getByText(`${tally.split(" ")[0]} · 1 of 4`).waitFor();
    await until("the heir's save", saves);

    const tallyOfHost = ({ page }) =>
      until("a host", () => page.evaluate("globalThis.room?.isHost && room.movers.tally()"), 90);
    const inherited = await tallyOfHost(guest);
    assert.equal(inherited.jobs, 1);
    await guest.page.reload();
    assert.deepEqual(await tallyOfHost(guest), inherited);

    await host.page.reload();
    await host.page.getByRole("list", { name: "Saved crews" }).getByText(tally).waitFor();
    await host.press("Continue");
    assert.deepEqual(await tallyOfHost(host), inherited);
  });

  assert.deepEqual(dialogs, []);
  assertNoProblems(host, guest);
});
