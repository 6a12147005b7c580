/**
 * `deno task animation`: films the playground in Chromium, and writes the README's animation. It
 * needs ffmpeg, and takes a few minutes without a graphics card.
 *
 * @module
 */

import { join } from "node:path";
import { serveExamples } from "../../examples/serve.ts";
import { launchChromium } from "../../tests/e2e/harness/browser.ts";
import { run } from "../bundle.ts";
import { SHOTS } from "./shots.ts";
import { FRAMES_PER_SECOND, Studio } from "./studio.ts";

const OUTPUT = "docs/playground.webp";

/** It is drawn larger than it is shown, which keeps thin ropes smooth. */
const DRAWN = { width: 1120, height: 630 }, SHOWN_WIDTH = 768;

async function film(folder: string): Promise<void> {
  await using site = await serveExamples({ port: 0 });
  await using browser = await launchChromium();
  const { page, problems } = await browser.open(`${site.url}?quality=medium`);

  let frames = 0;
  const studio = await Studio.open(
    page,
    () => page.screenshot({ path: join(folder, `${frames++}.png`) }),
  );
  await page.setViewportSize(DRAWN);

  for (const shot of SHOTS) await shot(studio);
  if (problems.length > 0) throw new Error(`The page had problems:\n${problems.join("\n")}`);
}

async function encode(folder: string): Promise<void> {
  await run("ffmpeg", [
    ...["-y", "-framerate", String(FRAMES_PER_SECOND), "-i", join(folder, "%d.png")],
    ...["-vf", `scale=${SHOWN_WIDTH}:-1:flags=lanczos`, "-pix_fmt", "bgra"],
    ...["-c:v", "libwebp_anim", "-quality", "60", "-loop", "0", OUTPUT],
  ]);
}

const scratch = await Deno.makeTempDir({ prefix: "ropekit-animation-" });
try {
  await film(scratch);
  await encode(scratch);
  console.log(`Wrote ${OUTPUT}: ${Math.round(Deno.statSync(OUTPUT).size / 1024)} KB.`);
} finally {
  await Deno.remove(scratch, { recursive: true });
}
