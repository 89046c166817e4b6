// The words beside the board, and the buttons, slider and keys that move through the game.
const MOST_SENTENCES = 6;
let step = 0, timer = null;

const spot = place => `${rowOf(place)},${colOf(place)}`;
const counted = (count, word) => `${count} ${word}${count === 1 ? "" : "s"}`;

function sentence(state, {event, from, to, cell, cells: places, points, bySpawn}) {
  const glyph = place => game.glyphs[state.board[place]];
  const scored = () => `${counted(places.length, "cell")} for ${counted(points, "point")}.`;
  if (event === "move") return `${glyph(from)} moves from ${spot(from)} to ${spot(to)}.`;
  if (event === "remove") return `${glyph(cell)} at ${spot(cell)} is removed: ${scored()}`;
  if (event !== "clear") return "";
  return `${bySpawn ? "Then a spawn" : "That"} clears ${scored()}`;
}

// Why the score is not the sum of the moves' points.
function closingSentence({closing, forfeit}) {
  if (forfeit) return `Giving up costs ${counted(forfeit, "point")}.`;
  if (!closing) return "";
  const {points, penalty, board, left} = closing, bonus = points + penalty, sentences = [];
  const ending = left ? `Ending with ${counted(left, "cell")} left` : "The empty grid";
  if (bonus) sentences.push(`${ending} ${bonus > 0 ? "earns a bonus of" : "costs"} ${counted(Math.abs(bonus), "point")}.`);
  const costs = game.glyphs.map((glyph, symbol) => [glyph, board.filter(own => own === symbol).length])
    .filter(([, count]) => count > 2).map(([glyph, count]) => `${(count - 2) ** 2} for ${count} of ${glyph}`);
  if (penalty)
    sentences.push(`The ${left} cells left cost a penalty of ${counted(penalty, "point")}, ` +
      `(k\u22122)\u00b2 for k cells of a symbol: ${costs.join(", ")}.`);
  return sentences.join(" ");
}

const ending = closingSentence(stateAt(lastStep));

function tell(state, coming, after) {
  const sentences = coming.map(event => sentence(state, event)).filter(Boolean);
  if (sentences.length > MOST_SENTENCES) sentences.splice(MOST_SENTENCES, Infinity, "And so on.");
  sentences.push(closingSentence(after));
  if (after.stage > state.stage) sentences.push(`The target is reached, and stage ${after.stage} is dealt.`);
  const opening = step === 0 && !game.startsFull && state.score ?
    `The opening cleared lines for ${counted(state.score, "point")}. ` : "";
  byId("story").textContent = opening +
    (step === lastStep ? `The end: ${game.result}. ${ending}` : `Move ${step + 1}: ${sentences.join(" ")}`);
  const chips = state.preview.symbols.map(symbol => {
    const chip = document.createElement("span");
    [chip.style.background, chip.style.color] = game.looks[symbol];
    chip.textContent = game.glyphs[symbol];
    return chip;
  });
  byId("next").replaceChildren(chips.length ? "Next: " : "", ...chips);
}

// Browsers refuse more than about a hundred changes of address in half a minute, so after a burst
// the address catches up a few times a second.
const ADDRESS_BURST = 20;
let addressChanges = 0, addressStale = false;

function updateAddress() {
  if (!addressStale || addressChanges === ADDRESS_BURST) return;
  addressStale = false;
  addressChanges++;
  try {
    history.replaceState(null, "", `#${step}`);
  } catch {
    // A page inside a notebook or a sandbox has no address of its own.
  }
}

setInterval(() => {
  addressChanges = Math.max(0, addressChanges - 1);
  updateAddress();
}, 400);

function show(wanted) {
  step = Math.max(0, Math.min(lastStep, Math.floor(wanted) || 0));
  const state = stateAt(step), after = copyOf(state), coming = advance(after);
  drawBoard(state, coming);
  tell(state, coming, after);
  byId("scrub").value = step;
  if (document.activeElement !== byId("step")) byId("step").value = step;
  byId("turn").textContent = state.turn;
  byId("score").textContent = state.score;
  byId("stage").textContent = state.stage;
  byId("target").textContent = state.target;
  byId("left").textContent = `${state.left}/${CELLS}`;
  addressStale = Number(location.hash.slice(1)) !== step;
  updateAddress();
}

function pause() {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = "Play";
  byId("story").setAttribute("aria-live", "polite");
}

// The clock decides the step, so a speed holds where drawing cannot keep up.
function play() {
  pause();
  const from = step === lastStep ? 0 : step, started = performance.now();
  const speed = Number(byId("speed").value);
  byId("play").textContent = "Pause";
  byId("story").setAttribute("aria-live", "off");
  show(from);
  timer = setInterval(() => {
    const due = from + Math.floor((performance.now() - started) * speed / 1000);
    if (due !== step) show(due);
    if (step === lastStep) pause();
  }, 25);
}

function go(wanted) {
  pause();
  show(wanted);
}

function changeSpeed(by) {
  const speed = byId("speed");
  speed.selectedIndex = Math.max(0, Math.min(speed.length - 1, speed.selectedIndex + by));
  if (timer) play();
}

const toggle = () => timer ? pause() : play();

function onKey(event) {
  const stride = event.shiftKey ? 10 : 1, tenth = Math.ceil(lastStep / 10);
  const action = {
    ArrowLeft: () => go(step - stride),
    ArrowRight: () => go(step + stride),
    PageUp: () => go(step - tenth),
    PageDown: () => go(step + tenth),
    Home: () => go(0),
    End: () => go(lastStep),
    " ": toggle,
    "+": () => changeSpeed(1),
    "=": () => changeSpeed(1),
    "-": () => changeSpeed(-1),
  }[event.key];
  if (event.key === "Enter" || event.key === "Escape") byId("step").blur();
  // A button that has the keyboard's focus keeps its Space.
  const own = event.key === " " && event.target.matches("button");
  if (!action || own || event.ctrlKey || event.altKey || event.metaKey) return;
  event.preventDefault();
  byId("step").blur();
  action();
}

// The fullest moment of each of a few hundred stretches of the game.
function drawFullness() {
  const stretches = Math.min(400, occupied.length), peaks = new Array(stretches).fill(0);
  occupied.forEach((count, at) => {
    const stretch = Math.floor(at * stretches / occupied.length);
    peaks[stretch] = Math.max(peaks[stretch], count);
  });
  const edge = peaks.map((peak, i) => `V${100 - 100 * peak / CELLS}H${1000 * (i + 1) / stretches}`);
  byId("fullness").firstElementChild.setAttribute("d", `M0 100${edge.join("")}V100z`);
}

function start() {
  document.title = byId("title").textContent = `${game.game} (${game.rules}): ${game.deal}, played by ${game.strategy}`;
  byId("rules").textContent = game.about;
  for (const figure of document.querySelectorAll(".staged")) figure.hidden = !game.stage;
  byId("result").textContent = `Result: ${game.result}. ${ending}`;
  byId("legend").textContent = game.startsFull ? "The outlined group is removed next." :
    "The arrow is the next move. Dotted cells clear by it, and dashed cells by the spawns after it. " +
    "A corner dot marks a new symbol, and a disc one that is coming.";
  byId("steps").textContent = byId("scrub").max = byId("step").max = lastStep;
  byId("first").onclick = () => go(0);
  byId("back").onclick = () => go(step - 1);
  byId("play").onclick = toggle;
  byId("forward").onclick = () => go(step + 1);
  byId("last").onclick = () => go(lastStep);
  byId("step").oninput = event => {
    if (event.target.value !== "") go(Number(event.target.value));
  };
  // A touch on the slider leaves the focus in the number, which would then keep what was typed.
  byId("scrub").oninput = event => {
    const wanted = Number(event.target.value);
    byId("step").blur();
    go(wanted);
  };
  byId("step").onfocus = event => {
    pause();
    event.target.select();
  };
  byId("step").onblur = event => event.target.value = step;
  byId("speed").onchange = () => changeSpeed(0);
  // A clicked button does not take the focus, so Space still plays and pauses.
  for (const button of document.querySelectorAll("button"))
    button.onmousedown = event => {
      event.preventDefault();
      byId("step").blur();
    };
  document.onkeydown = onKey;
  window.onhashchange = () => go(Number(location.hash.slice(1)));
  drawFullness();
  window.onhashchange();
}

start();
