// New markup in a part, put there with as little change to the page as will do.

const prepared = new Map(); // markup that is likely to be shown soon, parsed in spare time

function parsedFrom(markup) {
  const holder = document.createElement("div");
  holder.innerHTML = markup;
  return holder;
}

function prepare(markup) {
  prepared.set(markup, parsedFrom(markup));
  keepNewest(prepared, 20);
}

// Puts markup in a part. If that removes what had the focus, the part keeps it.
function paint(part, markup) {
  const focused = part.contains(document.activeElement);
  patch(part, prepared.get(markup) ?? parsedFrom(markup));
  prepared.delete(markup); // patching takes nodes out of it
  if (focused && !part.contains(document.activeElement))
    part.querySelector("button, [role=button]")?.focus({ preventScroll: true });
}

// Changes only what differs, which keeps focus and scroll, and spares the browser most of a layout.
function patch(parent, source) {
  let now = parent.firstChild;
  let next = source.firstChild;
  while (now || next) {
    const afterNow = now?.nextSibling;
    const afterNext = next?.nextSibling;
    if (!now) parent.append(next);
    else if (!next) now.remove();
    else if (!now.isEqualNode(next)) update(now, next);
    now = afterNow;
    next = afterNext;
  }
}

function update(now, next) {
  const kind = now.nodeName;
  if (kind !== next.nodeName || (now.hidden && next.hidden)) return now.replaceWith(next);
  if (kind === "#text") return void (now.data = next.data);
  // A box with the focus is its user's. Once a script has set its value, its attribute cannot.
  const inUse = kind === "INPUT" && now === document.activeElement;
  if (inUse) now.value += "";
  for (const name of now.getAttributeNames()) if (!next.hasAttribute(name)) now.removeAttribute(name);
  const changed = next.getAttributeNames().filter((name) => now.getAttribute(name) !== next.getAttribute(name));
  for (const name of changed) now.setAttribute(name, next.getAttribute(name));
  if (!changed.length || !now.isEqualNode(next)) patch(now, next);
  if (kind === "INPUT" && !inUse) now.value = now.defaultValue;
}
