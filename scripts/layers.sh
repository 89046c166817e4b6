#!/bin/sh
# Fails on an include that points the wrong way, and on a circle of modules in sim/. Run it
# at the top of the tree.
#
# A file may include from its own layer and from earlier ones. Layers joined by | stand side by
# side, and neither includes the other; GAME stands for the folder of any game.
set -eu
layers='engine engine/GAME strategies strategies/nn strategies/GAME
    sim/base sim/stats sim/run sim/external/boards|sim/external/players
    sim/study/lifetime|sim/study/suite sim/study sim/results sim/api
    sim/view/chart|sim/view/game|sim/view/table sim/view/report sim/cli sim/cli/commands'

# shellcheck disable=SC2016 # the quoted text is awk
find engine strategies sim -name '*.[ch]' -exec env LAYERS="$layers" awk '
    BEGIN {
        for (i = split(ENVIRON["LAYERS"], level); i > 0; i--)
            for (j = split(level[i], side, "|"); j > 0; j--)
                rank[side[j]] = i
    }
    function layer_of(path,    part) {
        sub("/[^/]*$", "", path)
        if (split(path, part, "/") > 1 && part[1] != "sim") {
            path = part[1] "/" part[2]
            if (!(path in rank))
                rank[path] = rank[part[1] "/GAME"]
        }
        return path
    }
    /^[ \t]*#[ \t]*include[ \t]*("|<(engine|strategies|sim)\/)/ {
        split($0, word, /["<>]/)
        from = layer_of(FILENAME)
        to = layer_of(word[2])
        if (word[2] ~ /\.\./ || !rank[from] || !rank[to])
            fault = "is not between layers that scripts/layers.sh lists"
        else if (from != to && rank[to] >= rank[from])
            fault = "points the wrong way: " from " may not include " to
        else
            next
        print FILENAME ":" FNR ": " word[2] " " fault
        failed = 1
    }
    END { exit failed }
' {} +

# A module is a .c file with its header. tsort names any circle among them.
find sim -name '*.[ch]' -exec grep -H '^#include "sim/' {} + |
    sed -E 's/\.[ch]:#include "(.*)\.h".*/ \1/' | tsort >/dev/null
