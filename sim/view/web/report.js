// A click on the head of a column sorts its table by it; a second click turns the order round.
// Cells without a figure stay at the end either way. Ties go by the columns that name the rows.
"use strict";

const alphabet = new Intl.Collator("en", {numeric: true});

function keyOf(cell) {
  return cell.classList.contains("words") ? cell.textContent : Number(cell.dataset.value);
}

function compare(a, b, sign) {
  return typeof a === "string" ? sign * alphabet.compare(a, b)
    : isNaN(a) - isNaN(b) || sign * (a - b) || 0;
}

function sortBy(head) {
  const body = head.closest("table").tBodies[0];
  const sign = head.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  const columns = [head, ...head.parentNode.querySelectorAll("th:first-child, .key")];
  const rows = Array.from(body.rows, row => (
    {row, keys: columns.map(column => keyOf(row.cells[column.cellIndex]))}));
  // A phone shows the whole name in the first column, so that one turns all its parts round.
  const signs = columns.map((_, i) => i === 0 || head.cellIndex === 0 ? sign : 1);
  rows.sort((a, b) => signs.reduce(
    (order, own, i) => order || compare(a.keys[i], b.keys[i], own), 0));
  body.replaceChildren(...rows.map(item => item.row));
  for (const other of head.parentNode.cells) other.removeAttribute("aria-sort");
  head.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
}

// Hides the last columns of a table that is wider than the page, until all are asked for.
function fit(box) {
  const table = box.firstElementChild, choice = box.previousElementSibling.querySelector("label");
  const heads = Array.from(table.rows[0].cells);
  const show = count => {
    for (const row of table.rows)
      for (const cell of row.cells) cell.classList.toggle("extra", cell.cellIndex >= count);
  };
  show(heads.length);
  const room = table.getBoundingClientRect().left + box.clientWidth;
  const beyond = heads.findIndex(head => head.getBoundingClientRect().right > room + 0.5);
  const least = 2 + Math.max(0, heads.findLastIndex(head => head.matches(".key, .kept")));
  choice.hidden = beyond < 0;
  if (beyond >= 0 && !choice.control.checked) show(Math.max(least, beyond));
}

for (const head of document.querySelectorAll("th")) {
  head.addEventListener("click", () => sortBy(head));
}

for (const box of document.querySelectorAll(".scroll")) {
  let width;
  const refit = () => {
    if (width !== innerWidth) fit(box);
    width = innerWidth;
  };
  box.previousElementSibling.addEventListener("change", () => fit(box));
  box.addEventListener("click", event => event.target.closest("th") && fit(box));
  addEventListener("resize", refit);
  refit();
}
