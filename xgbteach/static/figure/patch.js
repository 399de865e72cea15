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
  const wanted = [...source.childNodes];
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
  wanted.forEach((next, i) => {
    const now = parent.childNodes[i];
    if (!now) parent.append(next);
    else if (now.nodeName !== next.nodeName || (now.hidden && next.hidden)) now.replaceWith(next);
    else if (now.isEqualNode(next)) return;
    else if (now.nodeType === Node.TEXT_NODE) now.data = next.data;
    else {
      // A box with the focus is its user's. Once a script has set its value, its attribute cannot.
      const inUse = now === document.activeElement && now.nodeName === "INPUT";
      if (inUse) now.value += "";
      for (const name of now.getAttributeNames())
        if (!next.hasAttribute(name)) now.removeAttribute(name);
      for (const name of next.getAttributeNames())
        if (now.getAttribute(name) !== next.getAttribute(name))
          now.setAttribute(name, next.getAttribute(name));
      patch(now, next);
      if (now.nodeName === "INPUT" && !inUse) now.value = now.defaultValue;
    }
  });
}
