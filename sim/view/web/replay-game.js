// The game's events, and the position at any step. sim/view/game/json_trace.c gives their layout.
// Step k is the position after k moves and all that they set off.
const game = JSON.parse(document.getElementById("game").textContent);
const events = game.events.split(";");
const KINDS = {
  t: ["turn"], s: ["spawn", "cell", "symbol"], p: ["preview", "symbols", "cells"],
  m: ["move", "from", "to", "path"], c: ["clear", "cells", "points", "bySpawn"],
  r: ["remove", "cell", "count", "points", "symbol", "cells"], b: ["bonus", "points", "penalty"],
  d: ["deal", "board", "stage", "target"], e: ["end"],
};
const EMPTY = -1;
const CELLS = game.width * game.height;
const NO_PREVIEW = {symbols: []};
const KEPT_EVERY = 128; // steps between the positions that are kept

// Lets the cells fall, and closes up empty columns to the left unless they stay.
function settle(board) {
  const before = board.slice();
  board.fill(EMPTY);
  for (let from = 0, to = 0; from < game.width; from++) {
    let row = game.height;
    for (let at = CELLS - game.width + from; at >= 0; at -= game.width)
      if (before[at] !== EMPTY) board[--row * game.width + to] = before[at];
    if (row < game.height || game.columns === "stay") to++;
  }
}

const occupiedIn = board => board.filter(symbol => symbol !== EMPTY).length;

// Much as a jsonl trace has it, but with places for cells.
function eventAt(at) {
  const keys = KINDS[events[at][0]], event = {event: keys[0]};
  JSON.parse(`[${events[at].slice(1)}]`).forEach((value, i) => event[keys[i + 1]] = value);
  return event;
}

function clear(state, {cells, points}) {
  for (const place of cells) {
    state.board[place] = EMPTY;
    state.fresh.delete(place);
  }
  state.score += points;
  state.left -= cells.length;
}

// What each event does to the state.
const EFFECTS = {
  turn: state => state.turn++,
  spawn(state, {cell, symbol}) {
    state.board[cell] = symbol;
    state.fresh.add(cell);
    state.left++;
  },
  preview: (state, event) => state.preview = event,
  move({board}, {from, to}) {
    board[to] = board[from];
    board[from] = EMPTY;
  },
  clear,
  remove(state, event) {
    clear(state, event);
    settle(state.board);
  },
  bonus(state, event) {
    state.score += event.points;
    state.closing = {...event, board: state.board.slice(), left: state.left};
  },
  deal(state, {board = [], stage, target}) {
    state.board.set(board.flat());
    Object.assign(state, {left: occupiedIn(state.board), stage, target});
  },
  end: state => Object.assign(state, {forfeit: state.score - game.score, score: game.score, preview: NO_PREVIEW}),
};

// Changes the state into the next step's. Returns the events between.
function advance(state) {
  const passed = [];
  state.fresh = new Set();
  state.closing = null; // of the last board that ended in this step
  state.step++;
  for (; state.at < events.length; state.at++) {
    const event = eventAt(state.at);
    if (["move", "remove"].includes(event.event) && (passed.length > 0 || state.step === 0)) break;
    EFFECTS[event.event](state, event);
    passed.push(event);
  }
  return passed;
}

const copyOf = state => ({...state, board: state.board.slice()});

// One pass over the game: the positions to keep, and the occupied cells at each step.
function survey() {
  const board = new Int8Array(CELLS).fill(EMPTY);
  const state = {board, step: -1, at: 0, turn: 0, score: 0, preview: NO_PREVIEW};
  EFFECTS.deal(state, game);
  const kept = [], occupied = [];
  do {
    advance(state);
    if (state.step % KEPT_EVERY === 0) kept.push(copyOf(state));
    occupied.push(state.left);
  } while (state.at < events.length);
  return {kept, occupied, lastStep: state.step};
}

const {kept, occupied, lastStep} = survey();

function stateAt(step) {
  const state = copyOf(kept[Math.floor(step / KEPT_EVERY)]);
  while (state.step < step) advance(state);
  return state;
}
