// The page around the figures: what is too wide, folds that open on paper, and the contents.

// The least width of each formula and table, in its own ems. prose.css fits it to the page by that.
function measure() {
  const wide = [...document.querySelectorAll(".flow math, .flow .scroll table")];
  for (const element of wide) element.classList.add("measured");
  const widths = wide.map((element) => element.getBoundingClientRect().width);
  wide.forEach((element, place) => {
    element.classList.remove("measured");
    if (widths[place]) element.style.setProperty("--ems", widths[place] / 8);
  });
}
document.fonts.ready.then(measure);
addEventListener("toggle", measure, true);

let openedForPaper = [];
addEventListener("beforeprint", () => {
  openedForPaper = [...document.querySelectorAll("details:not([open])")];
  for (const fold of openedForPaper) fold.open = true;
  measure();
});
addEventListener("afterprint", () => {
  for (const fold of openedForPaper) fold.open = false;
});

const links = [...document.querySelectorAll(".contents a")];

function hasBegun(link) {
  const heading = document.getElementById(decodeURIComponent(link.hash.slice(1)));
  return heading.getBoundingClientRect().top < innerHeight / 3;
}

addEventListener("scroll", () => {
  const here = links.findLast(hasBegun);
  for (const link of links) link.ariaCurrent = link === here ? "location" : null;
});
