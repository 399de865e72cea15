// The page around the figures: folds that open on paper, and the reader's place in the contents.

let openedForPaper = [];
addEventListener("beforeprint", () => {
  openedForPaper = [...document.querySelectorAll("details:not([open])")];
  for (const fold of openedForPaper) fold.open = true;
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
