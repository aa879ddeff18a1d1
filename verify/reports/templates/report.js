"use strict";

const form = document.querySelector("form");
const { words, paper, status: verdict, evidence, expand, shown } = form.elements;
const claims = [...document.querySelectorAll(".claim")];
// Δ_{N} is typed with marks that its typeset form lacks.
const plain = (text) => text.toLowerCase().replace(/[_^{}]/g, "");
const texts = new Map(claims.map((claim) => [claim, plain(claim.textContent)]));

function filter() {
  const wanted = plain(words.value).split(/\s+/);
  for (const claim of claims) {
    const chosen = [paper, verdict, evidence].every((f) => !f.value || f.value === claim.dataset[f.name]);
    claim.hidden = !(chosen && wanted.every((word) => texts.get(claim).includes(word)));
  }
  for (const listing of document.querySelectorAll(".listing")) {
    listing.hidden = !listing.querySelector(".claim:not([hidden])");
  }
  shown.value = `${claims.filter((claim) => !claim.hidden).length} of ${claims.length} claims`;
}

// A link must reach its claim even when a filter hides it.
function reveal(hash) {
  const target = document.getElementById(decodeURIComponent(hash.slice(1)));
  if (!target?.matches(".claim, .listing")) return;
  if (target.hidden) {
    form.reset();
    filter();
  }
  target.open = true;
  target.scrollIntoView();
}

function openAll(open) {
  for (const claim of claims) claim.open = open;
  expand.textContent = open ? "Close all" : "Open all";
}

form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
expand.addEventListener("click", () => openAll(expand.textContent === "Open all"));
addEventListener("hashchange", () => reveal(location.hash));
addEventListener("click", (event) => reveal(event.target.closest("a")?.getAttribute("href") ?? ""));

let closedBeforePrint = [];
addEventListener("beforeprint", () => {
  closedBeforePrint = claims.filter((claim) => !claim.open);
  for (const claim of closedBeforePrint) claim.open = true;
});
addEventListener("afterprint", () => closedBeforePrint.forEach((claim) => (claim.open = false)));

for (const graph of document.querySelectorAll(".graph")) {
  graph.addEventListener("pointerover", (event) => {
    const id = event.target.closest("a")?.dataset.id;
    for (const path of graph.querySelectorAll("path")) {
      path.classList.toggle("lit", path.dataset.ends.split(" ").includes(id));
    }
  });
}

form.hidden = false;
filter();
reveal(location.hash);
