// Save: the figure as it stands, as a PNG, and each of its trees and plots as an SVG that stands alone.

const SHARPNESS = 2; // pixels of a PNG for each one of the page
const SVG_MARGIN = 6;
const SVG_STYLES = [
  ...["fill", "fill-opacity", "stroke", "stroke-width", "stroke-dasharray", "stroke-linecap", "stroke-linejoin"],
  ...["opacity", "visibility", "font-size", "font-weight", "font-style", "text-anchor", "r"],
];

const asXml = (element) => new XMLSerializer().serializeToString(element);
const isShown = (element) => element.checkVisibility({ visibilityProperty: true });

function svgElement(name, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return element;
}

// Any colour that the browser knows, as the #rrggbb that every program does.
function plainColour(colour) {
  const pen = new OffscreenCanvas(1, 1).getContext("2d");
  pen.fillStyle = colour;
  pen.fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha] = pen.getImageData(0, 0, 1, 1).data;
  const hex = [red, green, blue].map((part) => part.toString(16).padStart(2, "0")).join("");
  return { hex: `#${hex}`, alpha: alpha / 255 };
}

// What the stylesheet does to an element of a picture, as attributes of its `copy`.
function writeStyles(element, copy) {
  const style = getComputedStyle(element);
  for (const name of copy.getAttributeNames())
    if (/^(class|style|role|tabindex|data-|aria-)/.test(name)) copy.removeAttribute(name);
  for (const name of SVG_STYLES) copy.setAttribute(name, style.getPropertyValue(name).replaceAll("px", ""));
  if (!element.matches("circle")) copy.removeAttribute("r");
  if (style.display === "none") copy.setAttribute("display", "none");
  for (const paint of ["fill", "stroke"]) {
    if (style[paint] === "none") continue;
    const { hex, alpha } = plainColour(style[paint]);
    copy.setAttribute(paint, hex);
    copy.setAttribute(`${paint}-opacity`, alpha * style[`${paint}Opacity`]);
  }
  // Slide programs would draw the halo of a label over its letters.
  if (element.closest("text")) copy.setAttribute("stroke", "none");
}

function svgOf(picture, paper) {
  const copy = picture.cloneNode(true);
  const copies = [copy, ...all(copy, "*")];
  for (const [i, element] of [picture, ...all(picture, "*")].entries()) writeStyles(element, copies[i]);

  const drawn = picture.getBBox();
  const [x, y] = [drawn.x - SVG_MARGIN, drawn.y - SVG_MARGIN].map(Math.floor);
  const [width, height] = [drawn.width, drawn.height].map((side) => Math.ceil(side + 2 * SVG_MARGIN));
  const family = "Helvetica, Arial, sans-serif";
  const alone = svgElement("svg", { viewBox: `${x} ${y} ${width} ${height}`, width, height, "font-family": family });
  alone.append(svgElement("rect", { x, y, width, height, fill: plainColour(paper).hex }), ...copy.children);
  return new Blob([asXml(alone)], { type: "image/svg+xml" });
}

// The page's fonts, and its rules for figures. Another site's stylesheet cannot be read, and has neither.
function figureRules() {
  const readable = [...document.styleSheets].filter(({ href }) => !href || href.startsWith(location.origin));
  const rules = readable.flatMap((sheet) => [...sheet.cssRules]).map((rule) => rule.cssText);
  return rules.filter((rule) => rule.includes(".xt") || rule.startsWith("@font-face")).join("\n");
}

// A copy of a figure with what markup does not hold: the state of its fields, and how far it is scrolled.
function snapshot(root) {
  const copy = root.cloneNode(true);
  const copies = all(copy, "*");
  for (const [i, element] of all(root, "*").entries()) {
    if (element.matches("input")) copies[i].setAttribute("value", element.value);
    if (element.matches("input")) copies[i].toggleAttribute("checked", element.checked);
    if (element.matches("option")) copies[i].toggleAttribute("selected", element.selected);
    if (element.scrollLeft || element.scrollTop)
      copies[i].firstElementChild.style.margin = `${-element.scrollTop}px 0 0 ${-element.scrollLeft}px`;
  }
  copy.removeAttribute("popover");
  copy.classList.add("xt-saved");
  return copy;
}

async function pngOf(root, paper) {
  const style = getComputedStyle(root);
  const [width, height] = [root.offsetWidth, root.scrollHeight];
  let page = snapshot(root);
  for (const name of ["--ink", "--paper", "font-family", "padding"])
    page.style.setProperty(name, style.getPropertyValue(name));
  Object.assign(page.style, { maxWidth: "none", boxSizing: "border-box", height: `${height}px` });
  for (let outer = root.parentElement; outer !== document.body; outer = outer.parentElement) {
    const around = Object.assign(document.createElement("div"), { className: outer.className });
    around.style.display = "contents"; // it is there only for the rules that name it
    around.append(page);
    page = around;
  }

  const [picture, holder] = ["svg", "foreignObject"].map((name) => svgElement(name, { width, height }));
  holder.append(Object.assign(document.createElement("style"), { textContent: figureRules() }), page);
  picture.append(holder);
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(asXml(picture))}` });
  await image.decode();

  const canvas = new OffscreenCanvas(...[width, height].map((side) => SHARPNESS * (side + 2 * SVG_MARGIN)));
  const pen = canvas.getContext("2d");
  pen.fillStyle = paper;
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.scale(SHARPNESS, SHARPNESS);
  pen.drawImage(image, SVG_MARGIN, SVG_MARGIN, width, height);
  return canvas.convertToBlob();
}

behaviours.push((root, figure) => {
  const menu = root.querySelector(".xt-save");
  if (!menu) return;

  function offer(words, file, make) {
    const button = Object.assign(document.createElement("button"), { textContent: words });
    button.addEventListener("click", async () => {
      const paper = getComputedStyle(button).backgroundColor;
      menu.open = false;
      const link = Object.assign(document.createElement("a"), { download: file });
      try {
        link.href = URL.createObjectURL(await make(paper));
        link.click();
      } catch (error) {
        figure.say(`This browser could not make the picture: ${error.message}`);
      }
    });
    return button;
  }

  function offersOf(kind) {
    const pictures = all(root, `svg.xt-${kind}`).filter(isShown);
    return pictures.map((picture, i) => {
      const name = pictures.length > 1 ? `${kind} ${i + 1}` : kind;
      return offer(`SVG of the ${name}`.replace(/the (?=.* \d)/, ""), `${name}.svg`, (paper) => svgOf(picture, paper));
    });
  }

  menu.firstElementChild.addEventListener("click", () => {
    const whole = offer("PNG of the figure", "figure.png", (paper) => pngOf(root, paper));
    menu.lastElementChild.replaceChildren(whole, ...offersOf("tree"), ...offersOf("plot"));
  });
  addEventListener("pointerdown", ({ target }) => menu.contains(target) || menu.removeAttribute("open"), {
    signal: figure.closed,
  });
});
