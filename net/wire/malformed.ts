/**
 * Thrown by a decoder at bytes that no honest peer would send. Whoever reads a link catches it and
 * drops the message; it never reaches a game.
 */
export class Malformed extends Error {}
