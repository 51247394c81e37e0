# The search benchmark's tables. Each bug's results are in the columns' order, with the baseline first.
def digits: if . >= 10 then round elif . >= 1 then . * 10 | round / 10 else . * 100 | round / 100 end;
def cell: "\(if .finds == 0 then "over " else "" end)\(.seconds | digits)\(if .finds > 0 and .finds < 5 then " (\(.finds) found)" else "" end)";
def row: "| \(join(" | ")) |";
def heading: row, "|\(map("---") | join("|"))|";
def ratio($way): .[$way].seconds / .[0].seconds;

(group_by(.bug) | map(select(.[0].seconds > 0.1))) as $slow
| ($slow[0] | map(.way)) as $ways
| (["Half", "Bugs", "Engine", "Of the baseline's CPU", "With no floor", "Worst"] | heading),
  ($slow | group_by(.[0].half)[] | range(1; $ways | length) as $way
      | [.[0][0].half, length, $ways[$way],
         (map([ratio($way), 0.1] | max | log) | add / length | exp | digits),
         (map(ratio($way) | log) | add / length | exp | digits),
         (max_by(ratio($way)) | "\(ratio($way) | digits), \(.[0].bug)")] | map(tostring) | row),
  "",
  (["Half", "Bug"] + $ways | heading),
  ($slow | sort_by(.[0].half)[] | [.[0].half, .[0].bug] + map(cell) | row),
  "",
  (group_by(.bug) | map(select(.[0].seconds <= 0.1)) | select(length > 0)
      | "The other \(length) bugs take the baseline at most 0.1 s, and \($ways[1]) at most \(map(.[1].seconds) | max | digits) s.")
