"""--plugin: plug-ins are built here as a user would build them."""
import contextlib
import json
import os
import shlex
import signal
import subprocess
import unittest

from cli import ROOT, TILESIM, CliTest, long_play, rows_of

HEADER = ROOT / "strategies/tilesim.h"
AT_RANDOM = "return tilesim_random_move(game);"


class PluginTest(CliTest):
    def build(self, source, *flags):
        """Makes p.so, with nothing of the project but its one header at hand."""
        if not (self.dir / "tilesim.h").exists():
            (self.dir / "tilesim.h").write_text(HEADER.read_text())
        subprocess.run([*shlex.split(os.environ.get("CC", "cc")), "-std=c99", "-Wall", "-Werror",
                        "-shared", "-fPIC", "-I.", *flags, "-x", "c", "-", "-o", "p.so"],
                       input=source, text=True, cwd=self.dir, check=True)

    def build_choice(self, body, fields='.name = "p"', *flags):
        self.build("#include <tilesim.h>\n#include <stdio.h>\n#include <string.h>\n"
                   "#include <stdlib.h>\n"
                   f"static TilesimMove choose(const TilesimGame *game) {{ {body} }}\n"
                   f"TILESIM_STRATEGY(.choose = choose, {fields});", *flags)


class Playing(PluginTest):
    def test_the_example_beats_random_in_both_games(self):
        self.build((ROOT / "docs/examples/plugin.c").read_text())
        for flags in ("--size 6 --symbols 6 --strategy sampler:tries=30,random",
                      "--rules ksame --size 7 --metric score "
                      "--strategy sampler:tries=9:depth=99,random"):
            flags = f"compare --plugin p.so --games 60 {flags} "
            [pair] = self.rows(flags + "--threads 1")
            self.assertEqual((pair["verdict"], pair["forfeits_a"]), ("a", "0"))
            self.assertEqual(self.rows(flags + "--threads 3"), [pair])
        self.assertRegex(self.tilesim("list --plugin p.so").stdout,
                         r"sampler .*\n +:tries +moves to try \(1\.\.1000000; default 100\)")

    def test_one_built_against_the_first_header_plays_the_same(self):
        flags = "sweep --plugin p.so --strategy sampler:tries=5:depth=2 --size 6 --games 20"
        rows = []
        for header in ROOT / "tests/released/1/tilesim.h", HEADER:
            (self.dir / "tilesim.h").write_text(header.read_text())
            self.build((ROOT / "docs/examples/plugin.c").read_text())
            rows += self.rows(flags)
        self.assertEqual((rows[0], rows[0]["forfeits"]), (rows[1], "0"))

    @long_play
    def test_the_look_ahead_example_outlasts_the_strategy_that_it_asks(self):
        self.build((ROOT / "docs/examples/lookahead.c").read_text(), "-O2")
        [pair] = self.rows("compare --plugin p.so --strategy lookahead:futures=8,bfs --size 5 "
                           "--line 4 --symbols 5 --spawn 2 --preview cells --games 60 "
                           "--max-turns 450")
        self.assertEqual((pair["verdict"], pair["forfeits_a"]), ("a", "0"))

    def test_following_advice_plays_that_strategy_s_games(self):
        self.build_choice('return tilesim_advise(game, tilesim_param_text(game, "of"));',
                          '.name = "p", .params = (const TilesimParam[]){'
                          '{"of", .kind = TILESIM_TEXT}, {0}}')
        flags = "sweep --plugin p.so --size 7 --games 5 --max-turns 40 --game "
        for game, names in (("lines", ["greedy:noise=0.2", "bfs", "expert:depth=1"]),
                            ("klickety", ["tabu", "beam:nodes=300"])):
            for name in names:
                ours, theirs = self.rows(flags + game, "--strategy",
                                         "p:of=" + name.replace(":", "\\:") + "," + name)
                self.assertEqual({**ours, "strategy": name}, theirs)
        self.assertRegex(self.tilesim(flags + "lines --strategy p:of=gredy").stderr,
                         "forfeits game 0: tilesim_advise.*no strategy 'gredy'")

    def test_a_reseeded_copy_has_the_seed_s_future(self):
        """It forfeits when the two seeds give the same spawns."""
        self.build_choice("""
            TilesimGame *a = tilesim_copy(game), *b = tilesim_copy(game);
            tilesim_reseed(a, 1);
            tilesim_reseed(b, (uint64_t)tilesim_param(game, "seed"));
            tilesim_spawn(a), tilesim_spawn(b);
            if (memcmp(tilesim_cells(a), tilesim_cells(b), 81) == 0)
                return (TilesimMove){-1, -1};
            """ + AT_RANDOM,
                          '.name = "p", .params = (const TilesimParam[]){{"seed", .max = 9}, {0}}')
        rows = self.rows("sweep --plugin p.so --strategy p:seed=1,p:seed=2 --games 9 --max-turns 3")
        self.assertEqual([row["forfeits"] for row in rows], ["9", "0"])

    def test_every_function_agrees_with_the_cells(self):
        self.build((ROOT / "tests/support/auditor_plugin.c").read_text(), "-O1")
        flags = "sweep --plugin p.so --strategy auditor --games 2 --max-turns 30 "
        for rules in ("--size 6,9x7 --movement path,free --preview none,symbols,cells",
                      "--size 13x11 --spawn 20",
                      "--size 7 --symbols min(9,2+turn) --spawn 1+turn%4 --scoring m*m "
                      "--preview none,symbols",
                      "--game klickety --size 5x7,18x3 --min-group 1,2,3"):
            self.assertEqual({row["forfeits"] for row in self.rows(flags + rules)}, {"0"})
        self.refused("sweep --plugin p.so --strategy auditor:refuse=never",
                     saying=["auditor: never"])
        self.assertIn("open function", self.tilesim(
            "sweep --plugin p.so --strategy auditor:open=0.1", status=1).stderr)

    def test_a_plug_in_meets_the_games_of_a_built_in_strategy(self):
        self.build_choice(AT_RANDOM)
        for game in "lines", "klickety":
            rows = self.rows("sweep --plugin p.so --games 50 --game", game)
            self.assertEqual(rows[-1], {**rows[0], "strategy": "p"})

    def test_a_copy_does_not_know_the_future(self):
        """It forfeits whenever a copy has foretold the real spawns."""
        self.build_choice("""
            static int8_t foretold[81];
            if (game->turns == 2 && memcmp(foretold, tilesim_cells(game), 81) == 0)
                return (TilesimMove){-1, -1};
            TilesimMove move = tilesim_random_move(game);
            TilesimGame *copy = tilesim_copy(game);
            tilesim_play(copy, move);
            memcpy(foretold, tilesim_cells(copy), 81);
            return move;""")
        hidden, shown = self.rows("sweep --plugin p.so --strategy p --threads 1 --games 100 "
                                  "--max-turns 2 --preview none,cells")
        self.assertEqual(hidden["forfeits"], "0")
        self.assertGreater(int(shown["forfeits"]), 80)

    def test_its_own_parameter_hides_a_common_one_that_came_later(self):
        self.build_choice(
            f'if (tilesim_param(game, "memoryless") == 7) {AT_RANDOM} '
            "return (TilesimMove){-1, -1};",
            '.name = "p", .params = (const TilesimParam[]){{"memoryless", .max = 9}, {0}}')
        rows = self.rows("sweep --plugin p.so --strategy p:memoryless=7,p --games 3")
        self.assertEqual([row["forfeits"] for row in rows], ["0", "3"])

    def test_an_illegal_move_forfeits(self):
        self.build_choice("return (TilesimMove){1 << 30, game->left};")
        for game in "lines", "klickety":
            done = self.tilesim("sweep --plugin p.so --strategy p --games 3 --game", game)
            self.assertEqual(rows_of(done.stdout)[0]["forfeits"], "3")
            self.assertIn("p forfeits game 2: illegal move: the cell is off the grid", done.stderr)

    def test_ctrl_c_ends_a_search_and_if_repeated_a_plug_in_that_is_stuck(self):
        for stuck, status in (0, 128 + signal.SIGINT), (1, -signal.SIGINT):
            self.build_choice('fputs("searching\\n", stderr);'
                              f"while (!tilesim_halted(game) || {stuck}) {{}} {AT_RANDOM}")
            with subprocess.Popen([TILESIM, *"sweep --plugin p.so --strategy p --games 1".split()],
                                  cwd=self.dir, stdout=subprocess.DEVNULL,
                                  stderr=subprocess.PIPE) as run:
                self.assertEqual(run.stderr.readline(), b"searching\n")
                for _ in range(100 if stuck else 1):
                    run.send_signal(signal.SIGINT)
                    with contextlib.suppress(subprocess.TimeoutExpired):
                        run.wait(0.3 if stuck else 60)
                run.kill()
            self.assertEqual(run.returncode, status)

    def test_the_run_file_tells_two_builds_apart(self):
        hashes = set()
        for about in "one", "two":
            self.build_choice(AT_RANDOM, f'.name = "p", .about = "{about}"')
            self.tilesim("sweep --plugin p.so --strategy p --games 1 -o out.csv")
            hashes.add(json.loads((self.dir / "out.run.json").read_text())["rows"][0]["hash"])
        self.assertEqual(len(hashes), 2)


class Misbehaving(PluginTest):
    def test_what_it_prints_goes_to_standard_error(self):
        self.build_choice('printf("chatter\\n"); fflush(stdout); puts("more");' + AT_RANDOM)
        for flags in ("sweep", "sweep -o /dev/stdout", "compare --strategy random"):
            done = self.tilesim(flags + " --plugin p.so --strategy p --size 4 --games 2")
            self.assertEqual([row["games"] for row in rows_of(done.stdout)], ["2"])
            self.assertIn("chatter\nmore\n", done.stderr)
        self.assertNotIn("chatter", self.tilesim("replay --plugin p.so --size 4").stdout)

    def test_a_crash_or_exit_names_a_game_that_does_it_again(self):
        (self.dir / "my boards").write_text("0011\n1100\n\n0001\n1110\n")
        rarely = "game->width == 6 && game->turns == 1 && tilesim_random(game, 9) == 0"
        for fault, status, cause, when, flags in (
                ("exit(0)", 1, "called exit", rarely, ["--size", "5,6"]),
                ("{ void quick_exit(int); quick_exit(0); }", 1, "called exit", rarely,
                 ["--size", "5,6"]),
                ("abort()", -signal.SIGABRT, "abort", "tilesim_cells(game)[2] == 0",
                 ["--board", "my boards"]),
                ("for (;;) *(volatile char *)__builtin_alloca(999) = 0", -signal.SIGSEGV,
                 "segmentation fault", rarely, ["--size", "5,6", "--seed", "9"])):
            self.build_choice(f"if ({when}) {fault}; {AT_RANDOM}")
            said = self.tilesim("sweep --plugin p.so --strategy p:stream=2 --threads 2", *flags,
                                status=status).stderr
            self.assertRegex(said, f"the plug-in p .*{cause}.* in game")
            again = shlex.split(said.splitlines()[-1])[1:]
            self.assertEqual(self.tilesim("", *again, status=status).stderr, said)

    def test_two_threads_that_exit_at_once_still_fail(self):
        self.build_choice("static _Atomic int arrived; arrived++;"
                          "for (time_t end = time(0) + 5; arrived < 2 && time(0) < end;) {}"
                          "if (game) exit(0);" + AT_RANDOM, '.name = "p"', "-include", "time.h")
        for _ in range(20):
            done = self.tilesim("sweep --plugin p.so --strategy p --threads 2", status=1)
            self.assertRegex(done.stderr, r"(?s)called exit.*--index \d+\n$")

    def test_exit_outside_a_game(self):
        self.build("#include <stdlib.h>\n__attribute__((constructor)) void f(void) { exit(0); }")
        self.assertIn("--plugin p.so called exit while it was loaded",
                      self.tilesim("list --plugin p.so", status=1).stderr)

    def test_one_signal_ends_a_plug_in_that_is_stuck(self):
        self.build_choice('fputs("searching\\n", stderr); while (game) usleep(1000);' + AT_RANDOM,
                          '.name = "p"', "-D_DEFAULT_SOURCE", "-include", "unistd.h")
        runs = {number: subprocess.Popen(
            [TILESIM, *"sweep --plugin p.so --strategy p --games 1".split()], cwd=self.dir,
            stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True,
            preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL))
            for number in (signal.SIGTERM, signal.SIGHUP)}
        for number, run in runs.items():
            self.addCleanup(run.kill)
            self.assertEqual(run.stderr.readline(), "searching\n")
            run.send_signal(number)
        for number, run in runs.items():
            self.assertIn("p did not return when asked to stop in game 0",
                          run.communicate(timeout=60)[1])
            self.assertEqual(run.returncode, -number)


class Refusals(PluginTest):
    def assert_refused(self, *saying, path="p.so"):
        self.refused("sweep -o out.csv --plugin", path, saying=[path, *saying])
        self.assertEqual(list(self.dir.glob("out*")), [])

    def test_files_that_are_no_plug_in(self):
        self.assert_refused("No such file")
        self.assert_refused("not a regular file", path=".")
        self.build("int something;")
        self.assert_refused("no tilesim plug-in")
        self.assert_refused("no plug-in", "-shared", path="tilesim.h")
        self.build_choice(AT_RANDOM)
        whole = (self.dir / "p.so").read_bytes()
        for size in 10, 100, len(whole) // 2:
            (self.dir / "p.so").write_bytes(whole[:size])
            self.assert_refused("cut short")

    def test_another_version(self):
        (self.dir / "tilesim.h").write_text(
            HEADER.read_text().replace("TILESIM_PLUGIN_VERSION 2", "TILESIM_PLUGIN_VERSION 99"))
        self.build_choice(AT_RANDOM)
        self.assert_refused("version 99", "version 2")

    def test_advice_that_fails_in_check(self):
        self.build('#include <tilesim.h>\nstatic const char *check(const TilesimGame *game)'
                   '{ tilesim_advise(game, "beam"); return 0; }\n'
                   'TILESIM_STRATEGY(.name = "p", .check = check, .choose = tilesim_random_move);')
        self.refused("sweep --plugin p.so", saying=["no strategy 'beam' for lines"])

    def test_faulty_declarations(self):
        params = '.name = "p", .params = (const TilesimParam[]){%s, {0}}'
        for fields, cause in (('.about = ""', ".name"), ('.name = "random"', "already"),
                              ('.name = "a,b"', "comma"),
                              ('.name = "p", .game = "klickety"', "plays klickety"),
                              (params % '{"noise"}', "parameter 'noise'"),
                              (params % '{"x", .initial = 2, .max = 1}', "not within 0..1")):
            self.build_choice(AT_RANDOM, fields)
            self.assert_refused(cause)


if __name__ == "__main__":
    unittest.main()
