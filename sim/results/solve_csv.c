#include "sim/results/solve_csv.h"

#include "sim/results/key.h"

void solve_csv_add_moves(Text *text, const Solution *solution)
{
    for (uint64_t i = 0; i < solution->outcome.moves; i++)
        text_printf(text, "%s%d,%d", i ? " " : "", solution->moves[i].row, solution->moves[i].col);
}

void solve_csv_write_row(Row *row, const Solver *solver, uint64_t index)
{
    const Solution *solution = &solver->solving.solution;
    Text moves = {0};
    solve_csv_add_moves(&moves, solution);
    key_write_rules(row, &solver->deal.combination.rules, 0);
    row_count(row, "seed", solver->plan->seed);
    row_count(row, "index", index);
    if (solver->deal.board)
        row_text(row, "board", solver->deal.board->name);
    else
        row_count(row, "board", index);
    row_integer(row, "score", solution->outcome.score);
    row_integer(row, "left", solution->outcome.left);
    row_count(row, "moves", solution->outcome.moves);
    row_count(row, "proven", solution->proven);
    row_count(row, "nodes", solution->nodes);
    row_text(row, "solution", text_string(&moves));
    row_text(row, "stopped_by",
             solution->proven    ? "proof"
             : solver->cut_short ? "interrupted"
                                 : "budget");
    row_end(row);
    text_free(&moves);
}
