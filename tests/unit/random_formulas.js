// Prints seeded random formulas with JavaScript's own verdict, for tests/unit/test_formula.c.
// A line is: ulps allowed, n, turn, the value, "refused" or "missed", the formula; split by tabs.
"use strict";

let state = 1;

function below(bound) {
    state = state * 48271 % 2147483647;
    return state % bound;
}

function pick(words) {
    const list = words.split(" ");
    return list[below(list.length)];
}

// Powers of small whole numbers are exact, so engines agree on them.
function leaf() {
    if (below(12) === 0) return `${pick("2 3 n")}**${pick("2 3 0 2**1 1**-2")}`;
    return pick("n n n turn turn turn 0 1 2 3 7 50 0.5 .25 2. 1e3 25E-1 0.1 true false Math.LN2");
}

function operand(depth) {
    const inner = () => expression(depth - 1);
    switch (depth > 0 ? below(9) : 0) {
    case 1: return `(${inner()})`;
    case 2: return `${pick("- - + ! ~")} ${operand(depth - 1)}`;
    case 3:
    case 4: return `Math.${pick("floor ceil round round trunc abs sqrt log")}(${inner()})`;
    case 5: return `Math.${pick("min max")}(${Array.from({length: 1 + below(3)}, inner)})`;
    default: return leaf();
    }
}

// It adds no brackets of its own, so precedence decides.
function expression(depth) {
    let text = operand(depth);
    for (let count = below(3); count > 0; count--) {
        const rare = "% % < <= > >= == != === !== && || | & << >>";
        text += ` ${pick(below(3) ? "+ - * /" : rare)} ${operand(depth)}`;
    }
    if (depth > 0 && below(5) === 0)
        text += ` ? ${expression(depth - 1)} : ${expression(depth - 1)}`;
    return text;
}

function verdict(text, n, turn) {
    try {
        const value = Number(new Function("n", "turn", `return ${text};`)(n, turn));
        return Object.is(value, -0) ? "-0" : value;
    } catch (error) {
        if (error instanceof SyntaxError) return "refused";
        throw error;
    }
}

const lines = [];

function misses(text, n, turn) {
    try {
        verdict(text, n, turn);
        return false;
    } catch (error) {
        if (error instanceof ReferenceError) return true;
        throw error;
    }
}

function add(ulps, text, n, turn, missed = false) {
    lines.push([ulps, n, turn, missed ? "missed" : verdict(text, n, turn), text].join("\t"));
}

while (lines.length < 10000) {
    const text = expression(below(4));
    if (text.length <= 1000) add(0, text, 1 + below(32), below(3) ? below(200) : below(1e9));
}
// An index that the array lacks is "missed", whatever JavaScript then makes of its undefined.
while (lines.length < 13000) {
    const indices = "turn%2 turn%3 n%3 Math.min(2,turn) Math.floor(turn/50) n-1 turn>9 turn/2 -0";
    const items = Array.from({length: 1 + below(4)}, () => expression(below(2)));
    const array = `[${items}][${pick(indices)}]`;
    const text = pick("@ @ 1+@ n>9?@:1 turn%2?2:@ n%2&&@ n%2||@").replace("@", array);
    const n = 1 + below(12), turn = below(200);
    if (verdict(text, n, turn) === "refused") continue;
    const strict = text.replace(array, `(${array}??missed)`);
    add(0, text, n, turn, misses(strict, n, turn));
}
for (let i = 0; i < 3000; i++) {
    add(0, `Math.log(${pick("turn turn/n n/turn 1+n/turn/n 1-n/turn")})`, 1 + below(32), i ** 2);
    add(0, "Math.log(turn)", 1, i);
    add(1, "Math.log2(turn)", 1, i);
    add(1, `Math.pow(${pick("turn turn/n -n 1.01")},${pick("n -n 1/n 0.5 1.5 turn/99")})`,
        1 + below(32), i);
}
for (const x of ["0", "-0", "1", "-1", "2", "-8", "0.5", "1/0", "-1/0", "0/0"])
    for (const y of ["0", "1", "-1", "2", "-3", "1/0", "-1/0", "0/0"])
        add(0, `Math.pow(${x},${y})`, 1, 1);
process.stdout.write(lines.join("\n") + "\n");
