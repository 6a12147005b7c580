/** Makes an element. Strings become text nodes: nothing in the overlay is ever parsed as markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** A panel's frame. */
export function section(title: string, note: string, ...content: Node[]): HTMLElement {
  const header = element("header", "", element("h2", "", title), element("span", "", note));
  return element("section", "", header, ...content);
}
