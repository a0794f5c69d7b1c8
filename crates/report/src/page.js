"use strict";
const rows = [...document.querySelectorAll("#findings > tbody > tr")];
const filters = [...document.querySelectorAll("select[data-filter]")];
const search = document.getElementById("search");

function applyFilters() {
  const words = search.value.toLowerCase();
  for (const row of rows) {
    const chosen = filters.every((filter) => !filter.value || row.dataset[filter.dataset.filter] === filter.value);
    row.hidden = !chosen || !row.textContent.toLowerCase().includes(words);
  }
  document.getElementById("shown").textContent = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
}
for (const control of [...filters, search]) {
  control.addEventListener("input", applyFilters);
  control.addEventListener("change", applyFilters);
}
applyFilters();

for (const heading of document.querySelectorAll("th")) {
  heading.addEventListener("click", () => {
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of heading.parentElement.children) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const body = heading.closest("table").tBodies[0];
    const key = (row) => row.cells[heading.cellIndex].textContent.slice(0, 200);
    const order = new Intl.Collator("en", { numeric: true });
    body.append(...[...body.rows].sort((a, b) => sign * order.compare(key(a), key(b))));
  });
}

async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Pages served over plain HTTP have no clipboard API.
    const area = document.body.appendChild(document.createElement("textarea"));
    area.value = text;
    area.select();
    const copied = document.execCommand("copy");
    area.remove();
    return copied;
  }
}
for (const button of document.querySelectorAll("button[data-copy]")) {
  const label = button.textContent;
  button.addEventListener("click", async () => {
    const copied = await copy(button.closest("details").querySelector(`pre.${button.dataset.copy}`).textContent);
    button.textContent = copied ? "Copied" : "The browser refused";
    setTimeout(() => (button.textContent = label), 1500);
  });
}
