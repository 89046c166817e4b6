// Deals and plays tilesim's games of Lines, as docs/dealer.md gives them. It needs nothing else:
// require() it in Node, or load it with a script element and use the global `tilesim`.
//
//     const game = new tilesim.Lines({width: 9, height: 9}, 1, 0);    // rules, seed, index
//     while (!game.end) game.move(...game.moves()[0]);
//
// A cell is row * width + column. Give a seed or an index above 2^53 as a BigInt or a string.
(function () {
    "use strict";

    const EMPTY = -1;
    const DIRECTIONS = [[0, 1], [1, 0], [1, 1], [1, -1]];
    const SIDES = [[0, 1], [1, 0], [0, -1], [-1, 0]];

    const ascending = (a, b) => a - b;
    const low64 = x => BigInt.asUintN(64, x);

    function mix(x) {
        x = low64(x);
        x = low64((x ^ x >> 30n) * 0xbf58476d1ce4e5b9n);
        x = low64((x ^ x >> 27n) * 0x94d049bb133111ebn);
        return x ^ x >> 31n;
    }

    class Dealer {
        constructor(seed, index) {
            this.state = mix(mix(mix(BigInt(seed) + 0x9e3779b97f4a7c15n)) + mix(BigInt(index)));
            this.word = 0n;
        }

        // Replaces the word that `take` draws from.
        next() {
            this.state = low64(this.state + 0xa0761d6478bd642fn);
            const product = this.state * (this.state ^ 0xe7037ed1a0b428dbn);
            this.word = product >> 64n ^ low64(product);
            return this.word;
        }

        // A number from 0 to bound - 1.
        take(bound) {
            const product = this.word * BigInt(bound);
            this.word = low64(product);
            return Number(product >> 64n);
        }
    }

    const SCORINGS = {
        cells: m => m,
        lines98: (m, line) => m * (m - line + 1),
        klines: (m, line) => 2 * (m - line) ** 2 + 10,
        gnome: (m, line) => Math.floor(45 * Math.log(m / (line - 1))),
    };

    // A rule's value at a turn, whether the rule is a number or a function of the turn.
    function valueAt(rule, turn, least, most) {
        const value = Math.floor(typeof rule === "function" ? rule(turn) : rule);
        return value >= least ? Math.min(value, most) : least;
    }

    function withDefaults(given) {
        const {width = 9, height = width} = given;
        const n = Math.min(width, height);
        const rules = {
            width, height,
            symbols: Math.round(2 * n / 3) + 1, line: Math.ceil(n / 2), spawn: Math.floor(n / 3),
            movement: "path", directions: 4, crossing: "all", preview: "none",
            spawn_check: "each", scoring: "cells", spawn_extra: 0, score_by: "clear",
            extra_move: "yes", move_check: "destination", short_round: "place", min_empty: 1,
            preview_taken: "random", max_turns: 10000,
            ...given,
        };
        return {opening: valueAt(rules.spawn, 0, 1, width * height), ...rules};
    }

    class Lines {
        // `rules` has the names of the CSV columns. `symbols` and `spawn` may be functions of the
        // turn, `scoring` one of (m, line, spawned), and `board` rows of an opening position.
        // `listen` hears each spawn, preview and clear, as a trace has them.
        constructor(rules, seed, index, listen = () => {}) {
            this.rules = withDefaults(rules);
            this.dealer = new Dealer(seed, index);
            this.listen = listen;
            const {width, height, board, opening} = this.rules;
            this.cells = board ? board.flat() : new Array(width * height).fill(EMPTY);
            this.preview = [];
            this.turns = this.movesMade = this.score = 0;
            this.end = null;    // later "full" or "cap"
            this.endTurn(board ? 0 : opening);
        }

        emptyCells() {
            return [...this.cells.keys()].filter(cell => this.cells[cell] === EMPTY);
        }

        left() {
            return this.cells.length - this.emptyCells().length;
        }

        spot(cell) {
            return [Math.floor(cell / this.rules.width), cell % this.rules.width];
        }

        // The cell one step away, or undefined off the grid.
        beside(cell, [down, right]) {
            const {width, height} = this.rules;
            const [row, col] = this.spot(cell);
            const inside = row + down >= 0 && row + down < height &&
                col + right >= 0 && col + right < width;
            return inside ? cell + down * width + right : undefined;
        }

        // Where the symbol on a cell can go, in order.
        reach(from) {
            if (!(this.cells[from] >= 0)) return [];
            if (this.rules.movement === "free") return this.emptyCells();
            const reached = new Set([from]);
            for (const cell of reached)
                for (const other of SIDES.map(side => this.beside(cell, side)))
                    if (this.cells[other] === EMPTY) reached.add(other);
            return this.emptyCells().filter(cell => reached.has(cell));
        }

        // Every legal move, as [from, to].
        moves() {
            if (this.end) return [];
            return this.cells.flatMap((_, from) => this.reach(from).map(to => [from, to]));
        }

        move(from, to) {
            if (this.end || !this.reach(from).includes(to))
                throw new RangeError(`no move from ${from} to ${to}`);
            this.cells[to] = this.cells[from];
            this.cells[from] = EMPTY;
            this.movesMade++;
            const displaced = this.preview.find(spawn => spawn.cell === to);
            if (displaced && this.rules.preview_taken === "source") {
                displaced.cell = from;
                this.tellPreview();
            }
            const checked = this.rules.move_check === "grid" ? [...this.cells.keys()] : [to];
            const again = this.clear(checked, "move") && this.rules.extra_move === "yes";
            if (!again || this.left() === 0) this.endTurn(this.spawnAt(this.turns));
        }

        // The lines through one cell, each as its cells in order.
        linesThrough(cell) {
            const symbol = this.cells[cell];
            if (symbol === EMPTY) return [];
            const lines = DIRECTIONS.slice(0, this.rules.directions).map(([down, right]) => {
                const run = [cell];
                for (const step of [[down, right], [-down, -right]])
                    for (let at = cell; this.cells[at = this.beside(at, step)] === symbol;)
                        run.push(at);
                return run.sort(ascending);
            }).filter(run => run.length >= this.rules.line);
            return this.rules.crossing === "first" ? lines.slice(0, 1) : lines;
        }

        // Removes the lines through these cells as one clear, and says whether there were any.
        clear(checked, by) {
            const found = checked.flatMap(cell => this.linesThrough(cell));
            const lines = [...new Map(found.map(run => [run.join(), run])).values()];
            const cells = [...new Set(lines.flat())].sort(ascending);
            if (cells.length === 0) return false;
            const {scoring, line, score_by: scoreBy} = this.rules;
            const counted = {clear: [cells], line: lines, sum: [lines.flat()]}[scoreBy];
            const score = m => (SCORINGS[scoring] || scoring)(m, line, by === "spawn" ? 1 : 0);
            const points = counted.reduce((sum, part) => sum + Number(score(part.length)), 0);
            for (const cell of cells) this.cells[cell] = EMPTY;
            this.score += points;
            this.listen({event: "clear", cells: cells.map(cell => this.spot(cell)), points, by});
            return true;
        }

        // The size of the round that ends a turn.
        spawnAt(turn) {
            const {spawn, spawn_extra: percent} = this.rules, most = this.cells.length;
            const extra = Math.floor(turn * percent / 100) - Math.floor((turn - 1) * percent / 100);
            return Math.min(valueAt(spawn, turn, 0, most) + extra, most);
        }

        symbolsAt(turn) {
            return valueAt(this.rules.symbols, turn, 1, 26);
        }

        // Places the previewed symbols, or else `count` new ones.
        spawnRound(count) {
            const {spawn_check: check, preview_taken: whenTaken} = this.rules;
            const coming = this.preview.length ? this.preview : new Array(count).fill({});
            const placed = [];
            let open = this.emptyCells();
            for (let {symbol, cell} of coming) {
                if (open.length === 0) break;
                if (!open.includes(cell)) {
                    if (cell !== undefined && whenTaken === "skip") continue;
                    this.dealer.next();
                    if (symbol === undefined) symbol = this.dealer.take(this.symbolsAt(this.turns));
                    cell = open[this.dealer.take(open.length)];
                }
                this.cells[cell] = symbol;
                this.listen({event: "spawn", cell: this.spot(cell), symbol});
                placed.push(cell);
                if (check === "each" || check === "drawn") this.clear([cell], "spawn");
                open = check === "drawn" ? open.filter(other => other !== cell) : this.emptyCells();
            }
            if (check === "after") this.clear(placed, "spawn");
        }

        hasRoom() {
            return this.emptyCells().length >= this.rules.min_empty;
        }

        // Draws the round that will end the next turn.
        drawPreview() {
            const empty = this.emptyCells(), turn = this.turns + 1;
            const withCells = this.rules.preview === "cells";
            this.preview = [];
            if (this.rules.preview === "none" || !this.hasRoom()) return;
            while (this.preview.length < this.spawnAt(turn) && empty.length > 0) {
                this.dealer.next();
                const spawn = {symbol: this.dealer.take(this.symbolsAt(turn))};
                if (withCells) [spawn.cell] = empty.splice(this.dealer.take(empty.length), 1);
                this.preview.push(spawn);
            }
            this.tellPreview();
        }

        tellPreview() {
            const event = {event: "preview", symbols: this.preview.map(spawn => spawn.symbol)};
            if (this.rules.preview === "cells" && this.preview.length)
                event.cells = this.preview.map(spawn => this.spot(spawn.cell));
            this.listen(event);
        }

        // A round, and further turns while they leave nothing to move.
        endTurn(count) {
            do {
                if (this.rules.short_round === "end" && this.emptyCells().length < count) {
                    this.preview = [];
                    this.end = "full";
                    return;
                }
                this.spawnRound(count);
                this.drawPreview();
                if (!this.hasRoom()) this.end = "full";
                else if (this.turns === this.rules.max_turns) this.end = "cap";
                else count = this.spawnAt(++this.turns);
            } while (!this.end && this.left() === 0);
        }
    }

    // The next board of a game of Klickety: rows of symbols, from the top. `symbols` may be a
    // function of the stage, which counts from 1.
    function dealStage({width, height, symbols}, dealer, stage) {
        const count = valueAt(symbols, stage, 1, 26);
        return Array.from({length: height}, (_, row) => Array.from({length: width}, (__, col) => {
            if ((row * width + col) % 6 === 0) dealer.next();
            return dealer.take(count);
        }));
    }

    // The first board of a game.
    const dealKlickety = (rules, seed, index) => dealStage(rules, new Dealer(seed, index), 1);

    const tilesim = {EMPTY, Dealer, Lines, dealKlickety, dealStage};
    if (typeof module === "object") module.exports = tilesim;
    else globalThis.tilesim = tilesim;
})();
