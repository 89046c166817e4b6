// The game's events, and the position at any step. sim/view/game/html_trace.c gives their layout.
// Step k is the position after k moves and all that they set off.
const game = JSON.parse(document.getElementById("game").textContent);
const [TURN, SPAWN, PREVIEW, MOVE, CLEAR, SPAWN_CLEAR, REMOVE, BONUS, DEAL] = Array(9).keys();
const EMPTY = -1;
const CELLS = game.width * game.height;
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

function apply(state, code, values) {
  const board = state.board;
  if (code === TURN) {
    state.turn++;
  } else if (code === SPAWN) {
    board[values[0]] = values[1];
    state.fresh.add(values[0]);
    state.left++;
  } else if (code === PREVIEW) {
    state.preview = values;
  } else if (code === MOVE) {
    board[values.at(-1)] = board[values[0]];
    board[values[0]] = EMPTY;
  } else if (code === BONUS) {
    state.score += values[0];
    state.closing = {points: values[0], bonus: values[1], board: board.slice(), left: state.left};
  } else if (code === DEAL) {
    board.set(values.slice(1));
    state.left = occupiedIn(board);
    state.stage++;
    state.target = values[0];
  } else {
    const places = values.slice(code === REMOVE ? 2 : 1);
    for (const place of places) {
      board[place] = EMPTY;
      state.fresh.delete(place);
    }
    state.score += values[0];
    state.left -= places.length;
    if (code === REMOVE) settle(board);
  }
}

// Changes the state into the next step's. Returns the events between, as [code, values].
function advance(state) {
  const events = game.events, passed = [];
  state.fresh = new Set();
  state.closing = null; // of the last board that ended in this step
  state.step++;
  while (state.at < events.length) {
    const code = events[state.at], end = state.at + 2 + events[state.at + 1];
    if ((code === MOVE || code === REMOVE) && (passed.length > 0 || state.step === 0)) break;
    const values = events.slice(state.at + 2, end);
    apply(state, code, values);
    passed.push([code, values]);
    state.at = end;
  }
  if (state.at === events.length) {
    state.forfeit = state.score - game.score;
    state.score = game.score;
    state.preview = [];
  }
  return passed;
}

const copyOf = state => ({...state, board: state.board.slice()});

// One pass over the game: the positions to keep, and the occupied cells at each step.
function survey() {
  const board = new Int8Array(CELLS).fill(EMPTY);
  board.set(game.board?.flat() ?? []);
  const left = occupiedIn(board);
  const state = {board, left, step: -1, at: 0, turn: 0, score: 0, stage: 0, preview: []};
  const kept = [], occupied = [];
  do {
    advance(state);
    if (state.step % KEPT_EVERY === 0) kept.push(copyOf(state));
    occupied.push(state.left);
  } while (state.at < game.events.length);
  return {kept, occupied, lastStep: state.step};
}

const {kept, occupied, lastStep} = survey();

function stateAt(step) {
  const state = copyOf(kept[Math.floor(step / KEPT_EVERY)]);
  while (state.step < step) advance(state);
  return state;
}
