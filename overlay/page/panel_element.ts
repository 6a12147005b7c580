import type { Graph, Panel, Row, Tone } from "../panel.ts";
import { SERIES_LENGTH } from "../series.ts";
import { element, section } from "./element.ts";
import { COLOURS } from "./style.ts";

/** In canvas pixels: twice the size shown, to be sharp on a dense screen. */
const GRAPH_WIDTH = 192, GRAPH_HEIGHT = 26;

export function panelElement({ title, note = "", columns, rows }: Panel): HTMLElement {
  const grid = element("div", "rows");
  if (columns && rows.length > 0) {
    grid.style.gridTemplateColumns = `minmax(0, 1fr) repeat(${columns.length - 1}, auto)`;
    grid.append(tableRow(columns, "heading"), ...rows.map((row) => tableRow(row.cells, row.tone)));
  } else {
    grid.style.gridTemplateColumns = "auto minmax(0, 1fr) auto";
    grid.append(...rows.map(figureRow));
  }
  return section(title, note, grid);
}

function tableRow(cells: readonly string[], className = ""): HTMLElement {
  return element("div", `row ${className}`, ...cells.map((cell) => element("span", "", cell)));
}

function figureRow({ cells: [label, value], tone, graph }: Row): HTMLElement {
  const row = element("div", `row ${tone ?? ""}`, element("span", "label", label));
  if (value !== undefined) row.append(element("span", graph ? "" : "wide", value));
  if (graph) row.append(graphElement(graph, tone));
  return row;
}

function graphElement({ values, scale }: Graph, tone: Tone | undefined): HTMLCanvasElement {
  const canvas = element("canvas", "");
  canvas.width = GRAPH_WIDTH;
  canvas.height = GRAPH_HEIGHT;
  // A software canvas: a dozen small ones are made on each refresh, and need no texture each.
  const context = canvas.getContext("2d", { willReadFrequently: true });
  if (!context) return canvas;

  context.fillStyle = "rgb(255 255 255 / 0.06)";
  context.fillRect(0, 0, GRAPH_WIDTH, GRAPH_HEIGHT);

  const top = Math.max(scale, ...values) * 1.15, pitch = GRAPH_WIDTH / (SERIES_LENGTH - 1);
  const left = GRAPH_WIDTH - (values.length - 1) * pitch;
  values.forEach((value, index) => {
    context.lineTo(left + index * pitch, (GRAPH_HEIGHT - 1) * (1 - value / top));
  });
  context.strokeStyle = context.fillStyle = COLOURS[tone ?? "plain"];
  context.lineWidth = 2;
  context.stroke();

  context.lineTo(GRAPH_WIDTH, GRAPH_HEIGHT);
  context.lineTo(left, GRAPH_HEIGHT);
  context.globalAlpha = 0.25;
  context.fill();
  return canvas;
}
