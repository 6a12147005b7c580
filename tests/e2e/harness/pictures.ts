import type { Page } from "./browser.ts";

/** Saves a screenshot in the folder that `ROPEKIT_PICTURES` names, if it is set. */
export async function keepPicture(page: Page, name: string): Promise<void> {
  const folder = Deno.env.get("ROPEKIT_PICTURES");
  if (folder) await page.screenshot({ path: `${folder}/${name}.png`, timeout: 120_000 });
}
