/**
 * Thrown by a decoder at bytes that no honest peer would send. Whoever reads a link catches it and
 * drops the message; it never reaches a game.
 */
export class Malformed extends Error {}

/** Well formed as far as it was read, but with more values than are allowed. */
export class TooManyValues extends Malformed {}
