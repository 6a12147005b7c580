import { describe, Emitter, type Id, type PlayerId, RopekitError, rule } from "../../common/mod.ts";
import type { Field } from "../schema/field.ts";
import type { Table, TableEvents } from "../seam.ts";
import type { Replica } from "./replica.ts";
import type { Viewer } from "./viewer.ts";

/** A row's fields. The feature that declared the table knows their types; the store need not. */
export type Row = Readonly<Record<string, unknown>>;

/** What one tick did to one row. `undefined` is no row. */
export interface RowChange {
  readonly kind: "row";
  readonly table: TableStore;
  readonly id: Id;
  readonly before: Row | undefined;
  after: Row | undefined;
}

export interface TableDeclaration {
  /** As `feature.table`. */
  readonly name: string;
  readonly field: Field<Row>;
  readonly limit: number;
  /** Whether saves leave it out. */
  readonly isTransient: boolean;
  /** The one player who gets a row, or `null` for none. Absent when everyone does. */
  audience?(id: Id, row: Row): PlayerId | null;
}

const checkId = rule.id();

/** One table's rows on this peer. */
export class TableStore implements Table<Id, Row> {
  /** On the host, this table's part of the open transaction. */
  readonly changes = new Map<Id, RowChange>();
  /** Called after a row has gone and its mirrors have run. */
  readonly onForget: ((id: Id) => void)[] = [];

  readonly on: Table<Id, Row>["on"];

  #rows = new Map<Id, Row>();
  /** On a standby, the rows that are not for this player. They are kept, but not shown. */
  #reserve = new Map<Id, Row>();
  readonly #mirrors: ((id: Id, row: Row | undefined, previous: Row | undefined) => void)[] = [];
  readonly #emitter: Emitter<TableEvents<Id, Row>>;
  readonly #replica: Replica;

  constructor(replica: Replica, readonly declaration: TableDeclaration) {
    this.#replica = replica;
    this.#emitter = new Emitter(replica.log, ["added", "changed", "removed"]);
    this.on = this.#emitter.on;
  }

  get size(): number {
    return this.#rows.size;
  }

  get(id: Id): Row | undefined {
    return this.#rows.get(id);
  }

  has(id: Id): boolean {
    return this.#rows.has(id);
  }

  ids(): Iterable<Id> {
    return this.#rows.keys();
  }

  [Symbol.iterator](): Iterator<[Id, Row]> {
    return this.#rows.entries();
  }

  mirror(follow: (id: Id, row: Row | undefined, previous: Row | undefined) => void): void {
    this.#mirrors.push(follow);
  }

  add(row: Row): Id {
    this.#replica.requireHost(`${this.declaration.name}.add()`);
    let id = this.#replica.newId();
    // The game may have chosen that key itself.
    while (this.#rows.has(id)) id = this.#replica.newId();
    this.set(id, row);
    return id;
  }

  set(id: Id, row: Row): void {
    const { name, field, limit } = this.declaration;
    this.#replica.requireHost(`${name}.set()`);
    if (checkId(id, `${name}.set(id)`) >= 2 ** 32 && id >= this.#replica.nextId) {
      throw new RopekitError("invalid-value", `${name}.set(id) is too large to be an id: ${id}.`);
    }
    if (this.#rows.size >= limit && !this.#rows.has(id)) {
      throw new RopekitError("limit", `${name} is full at ${limit} rows. Remove some first.`);
    }
    this.#write(id, deepFreeze(field.accept(row, name)));
  }

  update(id: Id, change: Partial<Row>): void {
    const { name } = this.declaration;
    this.#replica.requireHost(`${name}.update()`);
    const row = this.#rows.get(id);
    if (!row) throw new RopekitError("stale-id", `${name} has no row ${describe(id)}.`);
    this.set(id, { ...row, ...change });
  }

  remove(id: Id): boolean {
    this.#replica.requireHost(`${this.declaration.name}.remove()`);
    if (!this.#rows.has(id)) return false;
    this.#write(id, undefined);
    return true;
  }

  /** Whether a row travels to a client. */
  reaches(viewer: Viewer, id: Id, row: Row): boolean {
    const { audience, name } = this.declaration;
    if (!audience || viewer.standby) return true;
    return this.#replica.log.guard(`The audience of ${name}`, () => audience(id, row)) ===
      viewer.player;
  }

  /** On a client: the row as the host last sent it, shown or not. */
  stored(id: Id): Row | undefined {
    return this.#rows.get(id) ?? this.#reserve.get(id);
  }

  /** On a client: how many rows it keeps, shown or not. */
  get storedCount(): number {
    return this.#rows.size + this.#reserve.size;
  }

  /** On a client: takes in a row from the host. Returns the change to what this peer is shown. */
  store(id: Id, row: Row | undefined): RowChange {
    const before = this.#rows.get(id);
    const { isHost, player } = this.#replica;
    const shown = row !== undefined &&
      (isHost || this.reaches({ player: player!, standby: false }, id, row));

    if (shown) this.#rows.set(id, deepFreeze(row));
    else this.#rows.delete(id);
    if (shown || row === undefined) this.#reserve.delete(id);
    else this.#reserve.set(id, deepFreeze(row));

    return { kind: "row", table: this, id, before, after: shown ? row : undefined };
  }

  /** On a client: takes in a whole table, in the host's order. Returns how it differs. */
  replace(rows: ReadonlyMap<Id, Row>): RowChange[] {
    const previous = this.#rows;
    this.#rows = new Map();
    this.#reserve = new Map();
    for (const [id, row] of rows) this.store(id, row);

    return [...new Set([...previous.keys(), ...this.#rows.keys()])]
      .map((id): RowChange => {
        return {
          kind: "row",
          table: this,
          id,
          before: previous.get(id),
          after: this.#rows.get(id),
        };
      })
      .filter((change) => this.differs(change));
  }

  /** On a new host: shows the rows that it had kept in reserve. */
  revealReserve(): RowChange[] {
    return [...this.#reserve].map(([id, row]) => this.store(id, row));
  }

  differs({ before, after }: Pick<RowChange, "before" | "after">): boolean {
    if (before === undefined || after === undefined) return before !== after;
    return !this.declaration.field.equal(before, after);
  }

  runMirrors({ id, before, after }: Pick<RowChange, "id" | "before" | "after">): void {
    if (before !== after) {
      for (const follow of this.#mirrors) {
        this.#replica.log.guard(
          `A mirror of ${this.declaration.name}`,
          () => follow(id, after, before),
        );
      }
    }
    if (this.stored(id) === undefined) { for (const forget of this.onForget) forget(id); }
  }

  announce(change: RowChange): void {
    if (!this.differs(change)) return;
    const { id, before, after } = change;
    if (after === undefined) this.#emitter.emit("removed", { id, row: before! });
    else if (before === undefined) this.#emitter.emit("added", { id, row: after });
    else this.#emitter.emit("changed", { id, row: after, previous: before });
  }

  #write(id: Id, after: Row | undefined): void {
    const before = this.#rows.get(id);
    if (!this.differs({ before, after })) return;

    if (after === undefined) this.#rows.delete(id);
    else this.#rows.set(id, after);

    const change = this.changes.get(id) ?? { kind: "row", table: this, id, before, after };
    change.after = after;
    this.changes.set(id, change);
    // A row appears where it was first written, and goes where it was removed.
    if (after === undefined) this.#replica.journal.delete(change);
    this.#replica.journal.add(change);

    this.runMirrors({ id, before, after });
  }
}

/** Rows are bases for later changes on both sides, so a game must not be able to edit one. */
function deepFreeze<T>(value: T): T {
  if (typeof value !== "object" || value === null || Object.isFrozen(value)) return value;
  if (ArrayBuffer.isView(value)) return value;
  for (const inner of Object.values(value)) deepFreeze(inner);
  return Object.freeze(value);
}
