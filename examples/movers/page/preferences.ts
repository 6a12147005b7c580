import { loadPreferences } from "../../shared/page/preferences.ts";

/** The page's one copy. The settings panel changes it in place. */
export const preferences = loadPreferences();
