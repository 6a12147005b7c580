// Plays the playground as a person would, with keys, and reads each page's own room.
//
// Each step waits for a state and never for a time, so a busy machine is only slower.

import assert from "node:assert/strict";
import { type Browser, keepPicture, type Tab, until } from "./harness/mod.ts";
import { stateOf } from "./playground_state.ts";

/**
 * Drawing is what costs without a graphics card, so a page draws only if its test asks. In first
 * person the crosshair is the pawn's view.
 */
const SETTINGS = { quality: "none", view: "first" };

export const at = (x, y, z) => ({ x, y, z });

export function addressOf(site, query = {}) {
  return `${site.url}?${new URLSearchParams({ ...SETTINGS, ...query })}`;
}

/** Opens the playground, and waits until its player has a pawn. With a `room` it joins. */
export async function play(browser: Browser, site, query) {
  const visitor = new Visitor(await browser.open(addressOf(site, query)));
  await visitor.arrived();
  return visitor;
}

export class Visitor {
  constructor(readonly tab: Tab) {}

  get page() {
    return this.tab.page;
  }

  /** The query with which another page joins this one, from the invite link that it shows. */
  async invite(name) {
    const link = new URL(await this.page.getByLabel("Invite link").inputValue());
    return { ...Object.fromEntries(link.searchParams), name };
  }

  async arrived() {
    await until("a pawn", async () => {
      const failure = await this.page.getByRole("alert").allInnerTexts();
      assert.deepEqual(failure, []);
      return await this.page.evaluate("globalThis.room?.pawns.own != null");
    }, 90);
    this.pawn = await this.read((room) => room.pawns.own);
  }

  /** Calls a function in the page, with its room and the given values. */
  read(reader, ...values) {
    return this.page.evaluate(`(${reader})(room, ...${JSON.stringify(values)})`);
  }

  state() {
    return this.read(stateOf);
  }

  /** Waits until `test` holds of this page's state, and returns that state. */
  async sees(what, test) {
    let state;
    try {
      await until(what, async () => test(state = await this.state()));
    } catch (cause) {
      const evidence = JSON.stringify({ state, problems: this.tab.problems });
      throw new Error(`${cause.message} The page had ${evidence}`, { cause });
    }
    return state;
  }

  /** Starts to collect events, as lines such as `"dismounted: reached-end"`. */
  async record(...names) {
    await this.read((room, names) => {
      globalThis.heard = [];
      for (const [feature, event] of names.map((name) => name.split("."))) {
        room[feature].on(event, ({ reason, move }) => {
          heard.push([event, reason ?? move].filter(Boolean).join(": "));
        });
      }
    }, names);
  }

  async hears(expected) {
    const heard = () => this.page.evaluate("heard");
    await until(expected.join(", "), async () => (await heard()).length >= expected.length)
      .catch(() => {});
    assert.deepEqual(await heard(), expected);
  }

  /** As the host: takes a visitor to a station, facing along `yaw`. */
  async bring(visitor: Visitor, position, yaw = 0) {
    // Steps that are still on their way to the host would be taken from the new place.
    const viewOn = (one: Visitor) => one.read((room, pawn) => room.pawns.view(pawn), visitor.pawn);
    await until("a walker to have stopped on both pages", async () => {
      const own = await viewOn(visitor), hosted = await viewOn(this);
      if (own.mode !== "walking") return true;

      const speeds = [own, hosted].map(({ velocity: { x, z } }) => Math.hypot(x, z));
      return Math.max(...speeds) < 0.01 && distance(own.position, hosted.position) < 0.02;
    });

    const teleport = (room, pawn, position, yaw) => room.pawns.teleport(pawn, position, { yaw });
    await this.read(teleport, visitor.pawn, position, yaw);
    await visitor.standsAt(position);
  }

  standsAt({ x, z }) {
    return this.sees("the pawn to arrive", ({ pawns }) => {
      const { position, mode } = pawns[this.pawn];
      return Math.hypot(position.x - x, position.z - z) < 0.05 && mode === "walking";
    });
  }

  /** Holds a key down until `test` holds of this page's state. */
  async hold(key, what, test) {
    await this.page.keyboard.down(key);
    const state = await this.sees(what, test);
    await this.page.keyboard.up(key);
    return state;
  }

  /** Walks in short presses until `test` holds, so that a slow reading cannot lead off a cliff. */
  async walk(key, what, test) {
    await until(what, async () => test(await this.state()) || await this.tap(key, 150), 90);
  }

  /** Waits for the crosshair to offer something. */
  offer(prompt, seconds = 40) {
    return this.page.locator(".prompts p", { hasText: prompt }).waitFor({
      timeout: 1000 * seconds,
    });
  }

  /** Presses a key once the crosshair offers it. */
  async answer(prompt, key) {
    await this.offer(prompt);
    await this.page.keyboard.press(key);
  }

  /** Turns the view to a point with the arrow keys, in shorter presses as it nears. */
  async aim(point) {
    await until("the aim to settle", async () => {
      const [left, up] = await this.read(async (room, { x, y, z }) => {
        await new Promise(requestAnimationFrame);
        const { eye } = room.pawns.view(room.pawns.own), { yaw, pitch } = player.controls.look;
        const turn = Math.atan2(eye.x - x, eye.z - z) - yaw;
        const rise = Math.atan2(y - eye.y, Math.hypot(x - eye.x, z - eye.z)) - pitch;
        return [Math.atan2(Math.sin(turn), Math.cos(turn)), rise];
      }, point);

      const [error, key] = Math.abs(left) > Math.abs(up)
        ? [Math.abs(left), left > 0 ? "ArrowLeft" : "ArrowRight"]
        : [Math.abs(up), up > 0 ? "ArrowUp" : "ArrowDown"];
      if (error < 0.08) return true;

      await this.tap(key, Math.min(400 * error + 40, 600));
    }, 90);
  }

  /** Keeps a picture at the best quality, from behind the pawn, if pictures are wanted. */
  async pose(name) {
    if (!Deno.env.get("ROPEKIT_PICTURES")) return;
    const { page } = this, size = page.viewportSize();
    const before = await page.evaluate("({ ...preferences })");
    const prefer = (wanted) => this.read((_, wanted) => Object.assign(preferences, wanted), wanted);

    await prefer({ view: "third" });
    await page.waitForTimeout(1500);
    await page.setViewportSize({ width: 1280, height: 720 });
    await prefer({ quality: "high" });
    await keepPicture(page, name);
    await prefer(before);
    await page.setViewportSize(size);
  }

  /** The release is sent without waiting for a busy page to take the press. */
  async tap(key, milliseconds) {
    const pressed = this.page.keyboard.down(key);
    await new Promise((resolve) => setTimeout(resolve, milliseconds));
    await Promise.all([pressed, this.page.keyboard.up(key)]);
  }
}

export function assertNoProblems(...visitors: Visitor[]) {
  assert.deepEqual(visitors.flatMap(({ tab }) => tab.problems), []);
}

export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);
