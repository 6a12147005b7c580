// The playground's page with its clock stopped, its panels hidden, and a camera on a tripod.

import type { Vec3 } from "ropekit";
import type { PlaygroundRoom } from "../../examples/playground/level/setup.ts";
import type { Player } from "../../examples/playground/player.ts";
import type { Preferences } from "../../examples/shared/page/preferences.ts";
import type { Stage } from "../../examples/shared/scene/stage.ts";
import type { Page } from "../../tests/e2e/harness/browser.ts";
import { until } from "../../tests/e2e/harness/until.ts";

// Globals of the page, for the functions that are sent to run there.
declare const room: PlaygroundRoom, player: Player, stage: Stage, preferences: Preferences;

export const FRAMES_PER_SECOND = 20;

const TICKS_PER_FRAME = 60 / FRAMES_PER_SECOND;

const CAPTION_STYLE = `
  position: fixed; left: 28px; bottom: 28px; margin: 0; padding: 10px 24px; border-radius: 20px;
  font-size: 30px; font-weight: 600; color: white; background: #3a3040`;

/** Steers the player before each frame, given the frame's length. */
type Direction = (seconds: number) => Promise<unknown>;

export class Studio {
  private constructor(readonly page: Page, readonly keepFrame: () => Promise<unknown>) {}

  /** Takes over a page of the playground. `keepFrame` is called for each frame that is filmed. */
  static async open(page: Page, keepFrame: () => Promise<unknown>): Promise<Studio> {
    await until("a pawn", () => page.evaluate<boolean>("globalThis.room?.pawns.own != null"), 90);
    await page.evaluate((style) => {
      const caption = document.createElement("figcaption");
      caption.style.cssText = style;
      document.body.replaceChildren(stage.canvas, caption);
    }, CAPTION_STYLE);
    await page.evaluate(() => {
      // The player aims as in first person, and is seen all the same.
      Object.assign(preferences, { view: "first", quality: "high", fieldOfView: 45 });
      Object.defineProperty(player.camera, "isInsideHead", { value: false });
    });
    await page.evaluate(stopClock);
    return new Studio(page, keepFrame);
  }

  /** Points the camera, which then no longer follows the player. */
  async frame(caption: string, from: Vec3, toward: Vec3): Promise<void> {
    await this.page.evaluate(({ caption, from, toward }) => {
      document.querySelector("figcaption")!.textContent = caption;
      player.show = () => {
        stage.camera.position.copy(from);
        stage.camera.lookAt(toward.x, toward.y, toward.z);
        stage.camera.updateMatrixWorld();
      };
    }, { caption, from, toward });
  }

  /** Stands the player somewhere, looking at a point. */
  async place(position: Vec3, toward: Vec3): Promise<void> {
    await this.page.evaluate((to) => room.pawns.teleport(room.pawns.own!, to), position);
    await this.skip(0.5);
    await this.aim(toward);
  }

  async aim(point: Vec3): Promise<void> {
    await this.page.evaluate(({ x, y, z }) => {
      const { eye } = room.pawns.view(room.pawns.own!)!;
      player.controls.look.yaw = Math.atan2(eye.x - x, eye.z - z);
      player.controls.look.pitch = Math.atan2(y - eye.y, Math.hypot(x - eye.x, z - eye.z));
    }, point);
  }

  /** Plays on, off camera. */
  skip(seconds: number, direct?: Direction): Promise<void> {
    return this.#play(seconds, false, direct);
  }

  /** Plays on, on camera. */
  film(seconds: number, direct?: Direction): Promise<void> {
    return this.#play(seconds, true, direct);
  }

  async #play(seconds: number, isFilmed: boolean, direct?: Direction): Promise<void> {
    for (let frame = 0; frame < Math.round(seconds * FRAMES_PER_SECOND); frame++) {
      await direct?.(1 / FRAMES_PER_SECOND);
      await this.page.evaluate(`runTicks(${TICKS_PER_FRAME}, ${isFilmed})`);
      if (isFilmed) await this.keepFrame();
    }
  }
}

/** In the page: from here on, time passes only in `runTicks`, however long a frame takes to draw. */
async function stopClock(): Promise<void> {
  let nextFrame: FrameRequestCallback;
  await new Promise<void>((resolve) => {
    globalThis.requestAnimationFrame = (callback) => {
      nextFrame = callback;
      resolve();
      return 0;
    };
  });

  let now = performance.now();
  performance.now = () => now;

  const { draw } = stage;
  Object.assign(globalThis, {
    runTicks(count: number, isDrawn: boolean) {
      for (let left = count; left > 0; left--) {
        stage.draw = isDrawn && left === 1 ? draw : () => {};
        nextFrame(now += 1000 / 60);
      }
    },
  });
}
