// The part of `rule` that is promised to games.

export {
  boolean,
  choice,
  list,
  nullable,
  number,
  object,
  optional,
  record,
  text,
  vector,
} from "../common/rules.ts";
