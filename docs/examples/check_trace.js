// Plays the moves of tilesim's traces in lines.js, and stops at the first event that differs.
// To check a game of your own, give it the interface of lines.js and require it here.
//
//     tilesim replay --rules lines98 --format jsonl | node check_trace.js
"use strict";

const assert = require("assert").strict;
const fs = require("fs");
const {Dealer, Lines, dealStage} = require("./lines.js");

const FUNCTIONS = "floor ceil round trunc abs min max sqrt log log2 pow".split(" ");
const RULE_NAMES =
    "width height symbols line spawn opening directions spawn_extra min_empty min_group".split(" ");

const pick = (...items) => index => Number(items[Number(index)]);

// A formula is JavaScript already. A trace is only data, so any other code in one is refused.
function compile(text, parameters, start) {
    const {width, height} = start;
    const scope = {
        n: Math.min(width, height), w: width, h: height, cells: width * height,
        ...Object.fromEntries(RULE_NAMES.map(name => [name, start[name]])),
        ...Object.fromEntries(FUNCTIONS.map(name => [name, Math[name]])),
    };
    const names = [...Object.keys(scope), ...parameters];
    const isKnown = word => /^[\d.]/.test(word) || names.includes(word);
    const rest = text.replace(/\bMath\.(PI|E|LN2|LN10)?|\b(true|false)\b/g, " ")
        .replace(/[a-z_]\w*|[\d.]+(e[+-]?\d+)?/gi, word => isKnown(word) ? " " : word);
    assert.match(rest, /^[-+*/%<>=!&|~?:(), [\]]*$/, `not a formula: ${text}`);
    // Square brackets alone can spell any program, so [a, b][i] is run as pick(a, b)(i).
    const code = text.replace(/\]\s*\[/g, ")(").replaceAll("[", "pick(").replaceAll("]", ")");
    const body = new Function("pick", ...names, `return ${code};`);
    return body.bind(null, pick, ...Object.values(scope));
}

// The formulas of the size alone have their values in `start` already.
function rulesOf(start) {
    const rules = {...start};
    const clock = start.game === "klickety" ? "stage" : "turn";
    for (const item of start.formulas ? start.formulas.split("; ") : []) {
        const [, name, text] = item.match(/^([^=]+)=(.*)$/);
        if (["symbols", "spawn"].includes(name)) rules[name] = compile(text, [clock], start);
        if (name === "scoring") rules[name] = compile(text, ["m", "line", "spawned"], start);
    }
    return rules;
}

// Returns the number of moves.
function check([start, ...events]) {
    if (start.game === "klickety") {
        const boards = [start, ...events].filter(event => event.board).map(event => event.board);
        const dealer = new Dealer(start.seed, start.index), rules = rulesOf(start);
        boards.forEach((board, i) => assert.deepEqual(dealStage(rules, dealer, i + 1), board));
        return 0;
    }
    const ours = [];
    const game = new Lines(rulesOf(start), start.seed, start.index, event => ours.push(event));
    const cell = ([row, col]) => row * start.width + col;
    for (const event of events) {
        const where = `seed ${start.seed}, index ${start.index}, move ${game.movesMade}`;
        const same = (got, wanted) => assert.deepEqual({where, got}, {where, got: wanted});
        if (event.event === "move") {
            same([ours, game.turns], [[], event.turn]);
            game.move(cell(event.from), cell(event.to));
        } else if (event.event === "end") {
            const end = ["forfeit", "unfinished"].includes(event.end) ? null : event.end;
            const left = event.end === "forfeit" ? event.left : game.left();
            same([ours, game.turns, game.movesMade, game.score, left, game.end],
                [[], event.turns, event.moves, event.score, event.left, end]);
            return game.movesMade;
        } else if (["spawn", "preview", "clear"].includes(event.event)) {
            same(ours.shift(), event);
        }
    }
    throw new Error("the trace has no end");
}

const traces = [];
for (const line of fs.readFileSync(process.argv[2] || 0, "utf8").split("\n").filter(Boolean)) {
    // JSON.parse would round a seed above 2^53.
    const event = JSON.parse(line.replace(/([{,]"(?:seed|index)":)(\d+)/g, "$1\"$2\""));
    if (event.event === "start") traces.push([]);
    traces[traces.length - 1].push(event);
}
assert.ok(traces.length > 0, "no trace was given");
const moves = traces.reduce((sum, trace) => sum + check(trace), 0);
if (traces.some(([start]) => start.game === "klickety"))
    console.error("of a Klickety game, only the deal is checked");
console.log(`the same: ${traces.length} games, ${moves} moves`);
