/** The colours that canvases share with the style sheet. */
export const COLOURS = {
  plain: "#7cc4ff",
  good: "#6fdc9a",
  poor: "#ffc857",
  bad: "#ff7b72",
} as const;

/** It is adopted as a constructed sheet, which a content security policy does not restrict. */
export const STYLE = `
  :host { all: initial; }
  * { box-sizing: border-box; }
  [hidden] { display: none !important; }
  .overlay {
    position: absolute; inset: 0; padding: var(--ropekit-overlay-padding, 10px); overflow: hidden;
    color: #e6edf3; user-select: none; -webkit-user-select: none; pointer-events: none;
    font: 11px/16px ui-monospace, "SF Mono", "Cascadia Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
  }
  .world { position: absolute; inset: 0; width: 100%; height: 100%; }
  .frame { position: relative; height: 100%; display: flex; justify-content: space-between; gap: 8px; }
  .side { position: relative; flex: 0 1 320px; min-width: 0; transform-origin: top left; }
  .side.right { flex-basis: 350px; transform-origin: top right; }
  .tabbed { display: grid; grid-template: auto minmax(0, 1fr) / minmax(0, 350px); justify-content: end; gap: 4px; }
  .tabbed .side { grid-area: 2 / 1; transform-origin: top right; }

  section {
    margin-bottom: 6px; padding: 6px 10px 7px; border-radius: 7px;
    background: rgb(13 17 23 / 0.86); border: 1px solid rgb(255 255 255 / 0.1);
  }
  header { display: flex; justify-content: space-between; gap: 12px; white-space: nowrap; }
  h2 {
    margin: 0; font: inherit; font-weight: 700; letter-spacing: 0.08em; text-transform: uppercase;
    color: ${COLOURS.plain};
  }
  header span, .label, .heading > *, label > span { color: #9aa5b1; }

  .rows { display: grid; column-gap: 9px; align-items: center; }
  .rows:not(:empty) { margin-top: 3px; }
  .row { display: contents; }
  .row > *, header span { overflow: hidden; text-overflow: ellipsis; white-space: pre; }
  .row > :not(:first-child) { text-align: right; }
  .row > :only-child { grid-column: 1 / -1; }
  .row > .wide { grid-column: span 2; }
  .row > canvas { width: 96px; height: 13px; }
  .good > :not(.label) { color: ${COLOURS.good}; }
  .poor > :not(.label) { color: ${COLOURS.poor}; }
  .bad > :not(.label) { color: ${COLOURS.bad}; }

  .refusals {
    position: absolute; left: 50%; top: 62%; translate: -50% 0; width: 96%;
    display: grid; justify-items: center; gap: 4px;
  }
  .refusals > * {
    padding: 3px 10px; border-radius: 5px; font-size: 12px; white-space: pre-wrap;
    background: rgb(70 14 14 / 0.9); border: 1px solid ${COLOURS.bad}; color: #ffdcd7;
  }

  label { display: grid; grid-template-columns: 72px 1fr 52px; gap: 9px; align-items: center; }
  label, .buttons { margin-top: 4px; }
  output { text-align: right; }
  .buttons { display: flex; gap: 5px; }
  input, button { pointer-events: auto; cursor: pointer; margin: 0; font: inherit; }
  input { width: 100%; height: 14px; accent-color: ${COLOURS.plain}; color-scheme: dark; }
  button {
    flex: auto; padding: 2px 6px; border-radius: 4px; color: inherit;
    background: rgb(255 255 255 / 0.08); border: 1px solid rgb(255 255 255 / 0.14);
  }
  button:hover { background: rgb(255 255 255 / 0.18); }
  nav.buttons { flex-wrap: wrap; gap: 3px; margin: 0; }
  nav button, nav button:hover { padding: 5px 6px; background: rgb(13 17 23 / 0.86); }
  .buttons button[aria-pressed="true"] { background: ${COLOURS.plain}; color: #0d1117; }
`;
