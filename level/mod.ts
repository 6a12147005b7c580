/**
 * Levels: which one is being played, each peer's loading of it, and what a game hears from it.
 * Everything here is written against the public seam.
 *
 * @module
 */

export type * from "./api.ts";
export {
  type Contact,
  type Contacts,
  contacts,
  type ContactsFeature,
  type ContactsOptions,
} from "./contacts.ts";
export { levels, type LevelsFeature } from "./feature.ts";
export type * from "./triggers/api.ts";
export { triggers, type TriggersFeature } from "./triggers/feature.ts";
