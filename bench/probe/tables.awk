# SPDX-License-Identifier: Apache-2.0
# Lays out lines of "column name figure [window]", and checks them against the first file's budgets.
NR == FNR {
    if (NF && $1 !~ /^#/)
        for (i = 2; i < NF; i += 2)
            budget[$i, $1] = $(i + 1)
    next
}
{
    figure[$1, $2] = $3
    window[$1, $2] = $4
    if ($2 ~ /^(steady|maximum|parent|in-task|ticked|preempted)$/ && $3 > figure[$1, "any"] + 0)
        figure[$1, "any"] = $3
}

function table(title, names,    i) {
    count = split(names, columns, " ")
    printf "\n%-38s", title
    for (i = 1; i <= count; i++)
        printf " %10s", columns[i]
    printf "\n"
}

function row(label, name,    i, cell) {
    printf "%-38s", label
    for (i = 1; i <= count; i++) {
        cell = figure[columns[i], name]
        if (window[columns[i], name] != "")
            cell = cell " (" window[columns[i], name] ")"
        printf " %10s", cell == "" ? "-" : cell
    }
    printf "\n"
}

END {
    all = "m0+ m0+/Os m4/systick m4 m4/Os m55 m55/Os rv32 rv32/Os rv64 a15 aarch64"
    table("instructions", all)
    row("a pair by hand", "hand")
    row("a steady pair", "steady")
    row("the worst of these pairs:", "any")
    row("  a new maximum", "maximum")
    row("  a parent", "parent")
    row("  in a task", "in-task")
    row("  with a tick inside", "ticked")
    row("  pre-empted", "preempted")
    row("a pair around 40,000 instructions", "long")
    row("a pair inside another", "child")
    row("a pair with the tick pending", "tick-pending")
    row("a tick, in its handler", "tick")
    row("the first tick", "first-tick")
    row("a handler's entry and exit", "handler")
    row("a task switch", "switch")

    table("longest with interrupts masked", all)
    row("a hook", "masked-hook")
    row("a hook that looks for wraps", "masked-wrap")
    row("a probe", "masked-probe")
    row("a probe of a watched region", "masked-watched")
    row("a tick that rotates events", "masked-turn")
    row("init and select", "masked-setup")
    row("a select that rotates events", "masked-rotating")

    table("bytes of stack", all)
    row("init and select", "stack-select")
    row("a hook", "stack-hook")
    row("a span, with its own struct", "stack-span")
    row("a result", "stack-result")
    row("print and export", "stack-output")

    table("a pair in a loop (its window)", "m55 rv32 rv64 a15 aarch64")
    row("by hand", "window-hand")
    row("inline tier", "inline")
    row("regions", "window-regions")
    row("Zephyr or Freedom Metal layer", "layer")

    table("bytes added at -Os", "m0+ m4 m55 rv32 rv32/fixed")
    row("flash: compiled out", "flash-off")
    row("  one region and a tick", "flash-region")
    row("  \"cycles\", five tasks and export", "flash-typical")
    row("    and any other list than \"cycles\"", "flash-parser")
    row("    or print in place of export", "flash-print")
    row("RAM: compiled out", "ram-off")
    row("  one region and a tick", "ram-region")
    row("  \"cycles\", five tasks and export", "ram-typical")

    for (key in budget) {
        if (figure[key] == "" || figure[key] + 0 > budget[key] + 0) {
            split(key, part, SUBSEP)
            printf "over budget: %s on %s is %s, not at most %s\n", part[2], part[1],
                figure[key] == "" ? "missing" : figure[key], budget[key]
            status = 1
        }
    }
    exit status
}
