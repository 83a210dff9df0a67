// Names and messages are the user's text, so they reach the page only through textContent.
"use strict";

const byId = (id) => document.getElementById(id);
const facts = JSON.parse(byId("facts").textContent);
const pictures = byId("pictures").textContent.split(";");
const images = facts.images.map((row, n) => ({ row, n, well: facts.wells[n], reasons: [] }));
facts.outliers.forEach(([n, reason]) => images[n].reasons.push(reason));

const PLATE_SHAPES = [[8, 12], [16, 24], [32, 48]];
const VIRIDIS = [[68, 1, 84], [59, 82, 139], [33, 145, 140], [94, 201, 98], [253, 231, 37]];
const MOST_CELLS = 1536;
const OTHERS = "(images without a well)";
let chosenCell = null;

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const text = (tag, className, textContent) => element(tag, { className, textContent });
const counted = (number) => number.toLocaleString("en");
const rowName = (row) => (row >= 26 ? "A" : "") + String.fromCharCode(65 + (row % 26));

function short(value) {
  if (typeof value !== "number") return String(value ?? "");
  return Math.abs(value) >= 100 ? counted(Math.round(value)) : String(Number(value.toPrecision(3)));
}

function fillChoice(select, names) {
  select.replaceChildren(...names.map((name) => element("option", { textContent: name })));
}

/** Only one page of a list is in the document, which keeps a long one quick. */
function paged(items, size, draw) {
  const box = element("div");
  const show = (first) => {
    const last = Math.min(first + size, items.length);
    const step = (textContent, to, disabled) =>
      element("button", { textContent, disabled, onclick: () => show(to) });
    const pager = element("div", { className: "pager", hidden: items.length <= size },
      step("Previous", first - size, first === 0),
      `${counted(first + 1)} to ${counted(last)} of ${counted(items.length)}`,
      step("Next", last, last === items.length));
    box.replaceChildren(pager, draw(items.slice(first, last)));
  };
  show(0);
  return box;
}

function picturesOf(image) {
  return pictures[image.n].split(" ").filter(Boolean).map((data) =>
    element("img", { src: `data:image/jpeg;base64,${data}`, alt: image.row.file }));
}

function card(image) {
  const { row } = image;
  const figure = byId("figure").value;
  const place = [row.well, row.site === undefined ? "" : `site ${row.site}`, row.series_name];
  const state = row.status === "done" ? figure && `${figure} ${short(row[figure])}` : row.status;
  return element("button", { className: "card", onclick: () => showDetail(image) },
    picturesOf(image)[0] ?? text("span", "blank", "no picture"),
    text("span", "name", row.file),
    text("span", "faint", [...place, state].filter(Boolean).join(" · ")),
    ...image.reasons.map((reason) => text("span", "reason", reason)));
}

const cards = (some) => element("div", { className: "cards" }, ...some.map(card));

function table(rows) {
  return element("table", {}, ...rows.map((cells) =>
    element("tr", {}, ...cells.map((cell, n) => text("td", n ? "" : "name", cell)))));
}

function showDetail(image) {
  const captions = ["The whole field", "Its middle, at full size"];
  const dialog = byId("detail");
  dialog.replaceChildren(
    element("button", { textContent: "Close", onclick: () => dialog.close() }),
    text("h2", "name", image.row.file),
    ...image.reasons.map((reason) => text("p", "reason", reason)),
    ...picturesOf(image).map((picture, n) =>
      element("figure", {}, picture, text("figcaption", "faint", captions[n]))),
    table(Object.entries(image.row).slice(1).map(([name, value]) => [name, short(value)])));
  dialog.showModal();
}

function colourAt(share) {
  const place = Math.min(Math.max(share, 0), 1) * (VIRIDIS.length - 1);
  const below = Math.min(Math.floor(place), VIRIDIS.length - 2);
  const [from, to] = [VIRIDIS[below], VIRIDIS[below + 1]];
  return `rgb(${from.map((value, n) => Math.round(value + (to[n] - value) * (place - below)))})`;
}

/** A grid of cells for each plate. Images without a well fill one in their order. */
function gatherPlates() {
  const plates = new Map();
  const placed = images.filter((image) => image.well);
  const reach = (axis) => placed.reduce((most, { well }) => Math.max(most, well[axis]), 0);
  const [lastRow, lastColumn] = [reach(1), reach(2)];
  const [rows, columns] = PLATE_SHAPES.find(([r, c]) => r > lastRow && c > lastColumn);
  const wellName = (n) => rowName(Math.floor(n / columns)) + String(n % columns + 1).padStart(2, "0");
  for (const image of placed) {
    const [name, row, column] = image.well;
    if (!plates.has(name)) {
      const cells = Array.from({ length: rows * columns }, (_, n) => ({ name: wellName(n), images: [] }));
      plates.set(name, { name: name || facts.title, columns, cells, hasWells: true });
    }
    plates.get(name).cells[row * columns + column].images.push(image);
  }
  const others = images.filter((image) => !image.well);
  const each = Math.ceil(others.length / MOST_CELLS);
  const cells = [];
  for (let first = 0; first < others.length; first += each) {
    const some = others.slice(first, first + each);
    const more = some.length > 1 ? ` and the next ${some.length - 1}` : "";
    cells.push({ name: some[0].row.file + more, images: some });
  }
  const across = Math.max(Math.ceil(Math.sqrt(cells.length * 1.5)), 12);
  return [...plates.values(), ...(cells.length ? [{ name: OTHERS, columns: across, cells }] : [])];
}

const plates = gatherPlates();

function meanOf(cell, figure) {
  const values = cell.images.map(({ row }) => row[figure]).filter(Number.isFinite);
  return values.length ? values.reduce((sum, value) => sum + value) / values.length : null;
}

function cellButton(cell, value, share, hasRoom) {
  const made = element("button", { disabled: !cell.images.length, onclick: () => choose(cell) });
  if (made.disabled) return made;
  made.title = `${cell.name}: ${value === null ? "no value" : short(value)}`;
  made.ariaLabel = made.title;
  made.textContent = hasRoom ? short(value) : "";
  made.style.background = value === null ? "#8d97a3" : colourAt(share);
  made.style.color = share > 0.6 ? "#000" : "#fff";
  made.classList.toggle("failed", cell.images.some(({ row }) => row.status === "failed"));
  made.classList.toggle("outlier", cell.images.some(({ reasons }) => reasons.length));
  made.classList.toggle("chosen", cell === chosenCell);
  return made;
}

function drawMap() {
  const [figure, plate] = [byId("figure").value, plates[byId("plate").selectedIndex]];
  if (!plate) return;
  // One scale serves all plates, and a few extreme wells do not flatten it.
  const every = plates.flatMap(({ cells }) => cells.map((cell) => meanOf(cell, figure)))
    .filter((value) => value !== null).sort((a, b) => a - b);
  const spared = Math.floor(every.length / 100);
  let [low, high] = [every[spared], every.at(-1 - spared)];
  if (low === high) [low, high] = [every[0], every.at(-1)];
  byId("lowest").textContent = (low > every[0] ? "≤ " : "") + short(low);
  byId("highest").textContent = (high < every.at(-1) ? "≥ " : "") + short(high);
  const headings = Array.from({ length: plate.columns }, (_, n) => text("span", "", n + 1));
  const children = plate.hasWells ? [element("span"), ...headings] : [];
  plate.cells.forEach((cell, n) => {
    if (plate.hasWells && n % plate.columns === 0) children.push(text("span", "", rowName(n / plate.columns)));
    const value = meanOf(cell, figure);
    children.push(cellButton(cell, value, high > low ? (value - low) / (high - low) : 0.5, plate.columns <= 24));
  });
  byId("map").style.gridTemplateColumns =
    `${plate.hasWells ? "22px" : ""} repeat(${plate.columns}, minmax(0, 56px))`;
  byId("map").replaceChildren(...children);
  byId("map-title").textContent = plate.hasWells ? "Plate" : "Overview";
  byId("map-hint").textContent = plate.hasWells
    ? "A well shows the mean of its images. Click one to see them."
    : "The images in the order of their names, which tell no well. Click a square to see its own.";
}

function choose(cell) {
  chosenCell = cell;
  drawMap();
  drawGallery();
  byId("gallery").scrollIntoView();
}

function drawGallery() {
  const [figure, wanted] = [byId("figure").value, byId("search").value.toLowerCase()];
  const names = ({ row }) => `${row.file} ${row.well ?? ""} ${row.series_name ?? ""}`.toLowerCase();
  const shown = (chosenCell?.images ?? images).filter((image) => names(image).includes(wanted));
  const direction = [0, 1, -1][byId("order").selectedIndex];
  const key = ({ row }) => (Number.isFinite(row[figure]) ? direction * row[figure] : Number.MAX_VALUE);
  if (direction) shown.sort((a, b) => key(a) - key(b));
  byId("chosen").hidden = !chosenCell;
  byId("chosen").textContent = `Only ${chosenCell?.name}: show all`;
  byId("images").replaceChildren(shown.length ? paged(shown, 48, cards) : "No image fits.");
}

function drawList(id, heading, items, size, draw) {
  byId(id).append(text("h2", "", `${heading} (${counted(items.length)})`),
    items.length ? paged(items, size, draw) : "None.");
}

function drawHeader() {
  document.title = `${facts.title}: gpuimg report`;
  byId("title").textContent = facts.title;
  const states = ["done", "failed", "pending"]
    .map((state) => [images.filter(({ row }) => row.status === state).length, state])
    .filter(([count]) => count).map(([count, state]) => `${counted(count)} ${state}`);
  const objects = images.reduce((sum, { row }) => sum + (Number(row.count) || 0), 0);
  byId("summary").textContent = `${counted(images.length)} images: ${states.join(", ")}.` +
    (facts.figures.includes("count") ? ` ${counted(objects)} objects.` : "");
  byId("parameters").textContent = Object.entries(facts.parameters).map((pair) => pair.join(" ")).join(" · ");
  byId("notes").append(...facts.notes.map((note) => text("p", "note", `Take care: ${note}`)));
  byId("ramp").style.background = `linear-gradient(to right, ${VIRIDIS.map((rgb) => `rgb(${rgb})`)})`;
  for (const [name, rgb] of facts.outlines) {
    const key = text("span", "key", "");
    key.style.background = `rgb(${rgb})`;
    byId("outlines").append(key, name);
  }
}

drawHeader();
fillChoice(byId("figure"), facts.figures);
fillChoice(byId("plate"), plates.map(({ name }) => name));
fillChoice(byId("order"), ["by name", "lowest first", "highest first"]);
byId("plate-choice").hidden = plates.length < 2;
byId("figure").onchange = () => { drawMap(); drawGallery(); };
byId("plate").onchange = drawMap;
byId("search").oninput = byId("order").onchange = drawGallery;
byId("chosen").onclick = () => choose(null);
drawMap();
drawGallery();
drawList("failures", "Failures", images.filter(({ row }) => row.status === "failed"), 20,
  (some) => table(some.map(({ row }) => [row.file, row.error])));
drawList("outliers", "Outliers", [...new Set(facts.outliers.map(([n]) => images[n]))], 12, cards);
if (facts.removed.length) {
  drawList("removed", "No longer among the images", facts.removed, 20, (some) => table(some.map((name) => [name])));
}
