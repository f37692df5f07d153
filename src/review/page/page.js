// Steps through the reviews in the page's JSON blocks, which data.rs writes. A move there is its
// text, the cells of its route, the cells that it changes, and their new pieces.

const CELL = 40;
const SWIPE_PIXELS = 40;
const GRAPH_MARGIN = 8;

const byId = (id) => document.getElementById(id);
const blocks = [...document.querySelectorAll("script.game")];

// The board shows the position after `ply` moves of the game and then `depth` moves of `line`.
const view = { index: 0, game: null, ply: 0, line: null, depth: 0, isFlipped: false };

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function html(name, attributes, ...children) {
  return filled(document.createElement(name), attributes, children);
}

function svg(name, attributes, ...children) {
  return filled(document.createElementNS(byId("board").namespaceURI, name), attributes, children);
}

// A long game has more children than a call may have arguments.
function replace(id, children) {
  const fragment = document.createDocumentFragment();
  for (const child of children) fragment.append(child);
  byId(id).replaceChildren(fragment);
}

function button(text, action, attributes = {}) {
  const node = html("button", { type: "button", ...attributes }, text);
  node.addEventListener("click", action);
  return node;
}

const nextPly = () => view.game.plies[view.ply];

// The engine's lines from the present position of the game, and then those of the file.
function linesHere() {
  const { lines = [], variations = [] } = nextPly() ?? {};
  return [...lines, ...variations.map((moves) => ({ score: "File", moves }))];
}

function movesSoFar() {
  const line = view.line === null ? [] : linesHere()[view.line].moves.slice(0, view.depth);
  return [...view.game.plies.slice(0, view.ply).map((ply) => ply.move), ...line];
}

function corner(cell) {
  const { size } = view.game;
  const shown = view.isFlipped ? size * size - 1 - cell : cell;
  return [(shown % size) * CELL, Math.floor(shown / size) * CELL];
}

const centre = (cell) => corner(cell).map((edge) => edge + CELL / 2);

function drawBoard() {
  const { size, labels, start, family } = view.game;
  const [pieces, moves, shapes] = [[...start], movesSoFar(), []];
  for (const [, , cells, letters] of moves) {
    for (const [index, cell] of cells.entries()) pieces[cell] = letters[index];
  }
  for (const [cell, label] of labels.entries()) {
    if (label === null) continue;
    const [[x, y], [cx, cy], piece] = [corner(cell), centre(cell), pieces[cell]];
    const square = { x, y, width: CELL, height: CELL };
    shapes.push(svg("rect", { class: "square", ...square }));
    if (moves.at(-1)?.[1].includes(cell)) shapes.push(svg("rect", { class: "last", ...square }));
    if (piece !== ".") shapes.push(svg("circle", { class: piece.toLowerCase(), cx, cy, r: 15 }));
    if ("BW".includes(piece)) shapes.push(svg("circle", { class: "crown", cx, cy, r: 7 }));
    shapes.push(svg("text", { class: "label", x: x + 1, y: y + 8 }, label));
  }
  filled(byId("board"), { viewBox: `0 0 ${size * CELL} ${size * CELL}`, class: family }, []);
  replace("board", [...shapes, ...(view.line === null ? hints() : [])]);
}

// The best moves and the one that was played, each with its score where it ends.
function hints() {
  const { move, verdict, lines } = nextPly() ?? {};
  if (!verdict) return [];
  const choices = lines.map(({ score, moves }, line) => ({ move: moves[0], score, line }));
  if (!choices.some((choice) => choice.move[0] === move[0])) {
    choices.push({ move, score: verdict.score });
  }
  const placed = choices.filter((choice) => choice.move[1].length > 0);
  const ends = placed.map((choice) => choice.move[1].at(-1));
  const drawn = placed.map(({ move: [text, route], score, line }, index) => {
    const isPlayed = text === move[0];
    const kind = text === verdict.best ? "best" : isPlayed && verdict.mark ? "worse" : "";
    const sharing = (cells) => cells.filter((cell) => cell === ends[index]).length;
    const [x, middle] = centre(ends[index]);
    const y = middle + 15 * sharing(ends.slice(0, index)) - 7.5 * (sharing(ends) - 1);
    const attributes = { class: `hint ${kind} ${isPlayed ? "played" : ""}`, "data-move": text };
    const points = [...route.slice(0, -1).map(centre), [x, y]].join(" ");
    const number = Number(score);
    const short = Math.abs(number) < 10 || Number.isNaN(number) ? score : score.slice(0, -1);
    const badge = svg(
      "g",
      attributes,
      svg("rect", { x: x - 19, y: y - 7, width: 38, height: 14, rx: 4 }),
      svg("text", { x, y: y + 3.5 }, short),
    );
    badge.addEventListener("click", () => (isPlayed ? step(1) : enter(line, 1)));
    return [svg("g", { class: `hint ${kind}` }, svg("polyline", { points })), badge];
  });
  return [...drawn.map(([way]) => way), ...drawn.map(([, badge]) => badge)];
}

function graphX(ply) {
  const span = byId("graph").clientWidth - 2 * GRAPH_MARGIN;
  return GRAPH_MARGIN + (span * ply) / Math.max(1, view.game.plies.length);
}

// A move's score stands at the position before it, where the board shows its alternatives.
function drawGraph() {
  const { plies, step: unit } = view.game;
  const { clientWidth: width, clientHeight: height } = byId("graph");
  const scored = plies.flatMap(({ verdict, color }, index) =>
    verdict ? [{ ...verdict, color, x: graphX(index) }] : [],
  );
  const most = unit * scored.reduce((n, it) => Math.max(n, Math.ceil(Math.abs(it.lead) / unit)), 1);
  const y = (lead) => height / 2 - (lead / most) * (height / 2 - GRAPH_MARGIN);
  const points = scored.map(({ x, lead }) => [x, y(lead)]).join(" ");
  const [from, to] = [scored[0]?.x ?? 0, scored.at(-1)?.x ?? 0];
  const dot = ({ x, lead, color }) => svg("circle", { class: color[0], cx: x, cy: y(lead), r: 4 });
  replace("graph", [
    svg("path", { class: "rule", d: `M0 ${y(0)}H${width}` }),
    svg("polygon", { points: `${from},${y(0)} ${points} ${to},${y(0)}` }),
    svg("polyline", { points }),
    svg("text", { x: 4, y: 14 }, `Black +${most}`),
    svg("text", { x: 4, y: height - 6 }, `White +${most}`),
    svg("path", { class: "cursor", d: `M${graphX(view.ply)} 0V${height}` }),
    ...scored.filter(({ mark }) => mark).map(dot),
  ]);
}

function verdictText() {
  if (view.line !== null) {
    const moves = linesHere()[view.line].moves.slice(0, view.depth);
    return `Instead of ply ${view.ply + 1}: ${moves.map(([text]) => text).join(" ")} `;
  }
  if (!nextPly()) return "The end of the game.";
  const { color, move, verdict } = nextPly();
  const played = `Ply ${view.ply + 1}: ${color} plays ${move[0]}`;
  if (!verdict) return `${played}.`;
  const { mark, score, loss, best, bestScore, exact } = verdict;
  const better = loss > 0 ? ` and loses ${loss.toFixed(2)}. Best is ${best} (${bestScore})` : "";
  return `${played}${mark} (${score})${better}.${exact ? " Proven." : ""}`;
}

function drawPanel() {
  const exit = view.line === null ? [] : [button("Back to the game", () => goTo(view.ply))];
  replace("verdict", [verdictText(), ...exit]);
  const preface = view.ply === 0 ? view.game.comments : [];
  const comments = [...preface, ...(nextPly()?.comments ?? [])];
  replace(
    "comments",
    comments.map((text) => html("p", {}, text)),
  );
  for (const [line, row] of [...byId("lines").children].entries()) {
    markCurrent(row.querySelectorAll("button"), line === view.line ? view.depth - 1 : -1);
  }
  markCurrent(byId("moves").children, view.ply);
}

function markCurrent(nodes, current) {
  for (const [index, node] of [...nodes].entries()) {
    node.setAttribute("aria-current", index === current);
  }
}

function draw() {
  drawBoard();
  drawGraph();
  drawPanel();
}

function goTo(ply) {
  Object.assign(view, { ply: Math.max(0, Math.min(ply, view.game.plies.length)), line: null });
  const row = ({ score, moves }, line) => {
    const steps = moves.map(([text], index) => button(text, () => enter(line, index + 1)));
    return html("p", {}, html("b", {}, score), ...steps);
  };
  replace("lines", linesHere().map(row));
  draw();
}

function enter(line, depth) {
  const moves = linesHere()[line]?.moves;
  if (!moves) return;
  Object.assign(view, { line: depth > 0 ? line : null, depth: Math.min(depth, moves.length) });
  draw();
}

function step(plies) {
  if (view.line === null) goTo(view.ply + plies);
  else enter(view.line, view.depth + plies);
}

function nextMistake() {
  const marked = view.game.plies.flatMap(({ verdict }, ply) => (verdict?.mark ? [ply] : []));
  goTo(marked.find((ply) => ply > view.ply) ?? marked[0] ?? view.ply);
}

function flip() {
  view.isFlipped = !view.isFlipped;
  drawBoard();
}

function moveButton(index, suffix = "") {
  const { move, verdict } = view.game.plies[index];
  const text = `${index + 1}. ${move[0]}${verdict?.mark ?? ""}${suffix}`;
  return button(text, () => goTo(index), { class: verdict?.mark ? "mistake" : "" });
}

function open(index) {
  if (!blocks[index]) return;
  const game = JSON.parse(blocks[index].textContent);
  Object.assign(view, { index, game });
  byId("games").selectedIndex = index;
  document.title = game.title;
  replace("title", [game.title]);
  replace("description", [game.description]);
  replace("scale", [`The lead in ${game.unit}`]);
  const slip = (ply) => moveButton(ply - 1, ` −${game.plies[ply - 1].verdict.loss.toFixed(2)}`);
  const side = ({ name, summary, worst }) => [
    html("h2", {}, name),
    html("p", {}, summary),
    html("p", {}, ...worst.map(slip)),
  ];
  replace("sides", game.sides.flatMap(side));
  // The arrow keys reach every move, so Tab need not stop at each.
  replace(
    "moves",
    game.plies.map((_, index) => filled(moveButton(index), { tabindex: -1 }, [])),
  );
  goTo(0);
}

function listGames() {
  const option = (block) => {
    const { number, title } = JSON.parse(block.textContent);
    return html("option", {}, `${number}. ${title}`);
  };
  replace("games", blocks.map(option));
  const row = (cells, index) =>
    html("tr", {}, ...cells.map((text) => html(index === 0 ? "th" : "td", {}, text)));
  replace("standings", JSON.parse(document.querySelector("script.standings").textContent).map(row));
  byId("chooser").hidden = blocks.length < 2;
  byId("players").hidden = blocks.length < 2;
  byId("games").addEventListener("change", (event) => open(event.target.selectedIndex));
}

function listenToButtonsAndKeys() {
  const actions = {
    first: ["Home", () => goTo(0)],
    back: ["ArrowLeft", () => step(-1)],
    forward: ["ArrowRight", () => step(1)],
    last: ["End", () => goTo(Infinity)],
    mistake: ["m", nextMistake],
    flip: ["f", flip],
  };
  for (const [id, [, action]] of Object.entries(actions)) byId(id).onclick = action;
  const keys = new Map([
    ...Object.values(actions),
    ["Escape", () => goTo(view.ply)],
    ["n", () => open(view.index + 1)],
    ["p", () => open(view.index - 1)],
    ...[..."123456789"].map((key, line) => [key, () => enter(line, 1)]),
  ]);
  document.addEventListener("keydown", (event) => {
    const action = keys.get(event.key) ?? keys.get(event.key.toLowerCase());
    if (!action || event.ctrlKey || event.altKey || event.metaKey) return;
    event.preventDefault();
    action();
  });
}

function listenToPointers() {
  const [board, graph] = [byId("board"), byId("graph")];
  let start = null;
  board.addEventListener("pointerdown", (event) => {
    start = event.clientX;
  });
  board.addEventListener("pointerup", (event) => {
    const swipe = event.clientX - (start ?? event.clientX);
    const { left, width } = board.getBoundingClientRect();
    start = null;
    if (Math.abs(swipe) >= SWIPE_PIXELS) step(-Math.sign(swipe));
    else if (!event.target.closest("[data-move]")) step(event.clientX < left + width / 2 ? -1 : 1);
  });
  const seek = (event) => {
    const x = event.clientX - graph.getBoundingClientRect().left;
    goTo(Math.round((x - graphX(0)) / (graphX(1) - graphX(0))));
  };
  graph.addEventListener("pointerdown", seek);
  graph.addEventListener("pointermove", (event) => event.buttons === 1 && seek(event));
  window.addEventListener("resize", drawGraph);
}

listGames();
listenToButtonsAndKeys();
listenToPointers();
open(0);
