// Draws a position, with the move that is about to be made. A cell is 100 units wide.
const byId = id => document.getElementById(id);
const rowOf = place => Math.floor(place / game.width);
const colOf = place => place % game.width;
const centre = place => [100 * colOf(place) + 50, 100 * rowOf(place) + 50];

function shape(parent, kind, attributes, text = "") {
  const element = document.createElementNS(parent.namespaceURI, kind);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

// The width of a mark. It grows with the grid, so that marks stay visible as the cells shrink.
const PEN = Math.max(8, 0.55 * Math.max(game.width, game.height));

function buildBoard() {
  const svg = byId("board"), longer = Math.max(game.width, game.height);
  const size = Math.max(26, 2.2 * longer), margin = 1.7 * size, every = longer > 32 ? 5 : 1;
  const width = 100 * game.width + margin + 12, height = 100 * game.height + margin + 12;
  svg.setAttribute("viewBox", `${-margin} ${-margin} ${width} ${height}`);
  svg.style.setProperty("--pen", PEN);
  const label = (x, y, text) => shape(svg, "text", {x, y, class: "label", "font-size": size}, text);
  for (let col = 0; col < game.width; col += every) label(100 * col + 50, -margin / 2, col);
  for (let row = 0; row < game.height; row += every) label(-margin / 2, 100 * row + 50, row);
  const cells = Array.from({length: CELLS}, (_, place) => {
    const [x, y] = centre(place), group = shape(svg, "g", {class: "cell"});
    const tile = shape(group, "rect", {x: x - 47, y: y - 47, width: 94, height: 94, rx: 12});
    return {tile, glyph: shape(group, "text", {x, y}), shown: null};
  });
  return {cells, overlay: shape(svg, "g", {id: "overlay"})};
}

const {cells, overlay} = buildBoard();

function drawCell(cell, symbol) {
  if (cell.shown === symbol) return;
  cell.shown = symbol;
  cell.tile.setAttribute("class", symbol === EMPTY ? "ground" : "");
  cell.glyph.textContent = symbol === EMPTY ? "" : game.glyphs[symbol];
  if (symbol === EMPTY) return;
  const [ground, ink, columns] = game.looks[symbol];
  cell.tile.setAttribute("fill", ground);
  cell.glyph.setAttribute("fill", ink);
  cell.glyph.setAttribute("font-size", Math.min(52, 120 / columns));
}

// The edges between the places and all other cells, as a path.
function outline(places) {
  const inside = new Set(places);
  return places.map(place => {
    const x = 100 * colOf(place), y = 100 * rowOf(place);
    return (inside.has(place - game.width) ? "" : `M${x} ${y}h100`) +
      (inside.has(place + game.width) ? "" : `M${x} ${y + 100}h100`) +
      (colOf(place) > 0 && inside.has(place - 1) ? "" : `M${x} ${y}v100`) +
      (colOf(place + 1) > 0 && inside.has(place + 1) ? "" : `M${x + 100} ${y}v100`);
  }).join("");
}

// From the edge of the first cell to the middle of the last.
function arrow(path) {
  const points = path.map(centre), [x, y] = points.at(-1);
  const heading = (from, to) => Math.atan2(to[1] - from[1], to[0] - from[0]);
  const first = heading(points[0], points[1]), last = heading(points.at(-2), points.at(-1));
  points[0] = [points[0][0] + 50 * Math.cos(first), points[0][1] + 50 * Math.sin(first)];
  const back = -12 - 1.75 * PEN;
  const barb = turn => `M${x} ${y}l${back * Math.cos(last + turn)} ${back * Math.sin(last + turn)}`;
  return `M${points.join("L")}${barb(0.6)}${barb(-0.6)}`;
}

function drawMark(d, kind) {
  shape(overlay, "path", {d, class: "mark halo"});
  shape(overlay, "path", {d, class: `mark ${kind}`});
}

function drawComing(place, symbol) {
  const [x, y] = centre(place), [fill, ink, columns] = game.looks[symbol], r = Math.min(36, 13 + PEN);
  shape(overlay, "circle", {cx: x, cy: y, r, fill, class: "coming"});
  shape(overlay, "text", {x, y, fill: ink, "font-size": r * Math.min(1.25, 2.4 / columns)}, game.glyphs[symbol]);
}

function drawBoard(state, coming) {
  cells.forEach((cell, place) => drawCell(cell, state.board[place]));
  overlay.replaceChildren();
  for (const place of state.fresh) {
    const [x, y] = centre(place), r = Math.min(16, PEN + 1);
    shape(overlay, "circle", {cx: x + 22 + r, cy: y - 22 - r, r, class: "new"});
  }
  // The symbol to draw small on a cell: the preview's, or that of a spawn that completes a line.
  const discs = new Map(), spawned = new Map();
  state.preview.cells?.forEach((place, i) => {
    if (state.board[place] === EMPTY) discs.set(place, state.preview.symbols[i]);
  });
  for (const {event, cell, symbol, cells: places, bySpawn} of coming) {
    if (event === "spawn") spawned.set(cell, symbol);
    if (event !== "clear") continue;
    drawMark(outline(places), bySpawn ? "spawn-clearing" : "clearing");
    for (const place of places) if (spawned.has(place)) discs.set(place, spawned.get(place));
  }
  for (const {event, from, to, path, cells: places} of coming) {
    if (event === "move") drawMark(outline([from]) + arrow(path ?? [from, to]), "chosen");
    if (event === "remove") drawMark(outline(places), "chosen");
  }
  discs.forEach((symbol, place) => drawComing(place, symbol));
}
