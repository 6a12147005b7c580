import type { Monitor } from "./monitor.ts";
import { type Panel, row } from "./panel.ts";
import { panelsOf, refusalLine } from "./panels.ts";

/** The panels and the refusals, as lines of aligned text. */
export function dump(monitor: Monitor): string {
  const panels = panelsOf(monitor);
  const rows = monitor.requests.refusals.map((refusal) => row(refusalLine(refusal)));
  if (rows.length > 0) panels.push({ title: "Refused", side: "left", rows });
  return panels.map(panelText).join("\n\n");
}

function panelText({ title, note, columns, rows }: Panel): string {
  const lines = [...columns ? [columns] : [], ...rows.map(({ cells }) => cells)];
  const widthOf = (column: number) => Math.max(...lines.map((cells) => cells[column]?.length ?? 0));
  const aligned = lines.map((cells) =>
    `  ${cells.map((cell, column) => cell.padEnd(widthOf(column))).join("  ")}`.trimEnd()
  );
  return [note ? `${title} (${note})` : title, ...aligned].join("\n");
}
