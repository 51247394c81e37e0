# The rows of the search benchmark's table, and what they come to. Each bug's results are in the columns' order.
def commas: tostring | gsub("(?<d>[0-9])(?=([0-9]{3})+$)"; "\(.d),");
def hundredths: . * 100 | round / 100;
def cell:
    if .runs == null then "over \(.least_missed | commas)"
    else "\(.runs | commas), \(.seconds | hundredths) s" + if .misses > 0 then " (\(.misses) missed)" else "" end end;
def runs: .runs // .least_missed;
def gain: (.[0] | runs) / (.[1] | runs);

group_by([.model, .name]) as $bugs
| ($bugs | map(select(.[0] | runs > 10000))) as $deep
| ($bugs | map(select(.[0] | runs > 100)) | min_by(gain)) as $worst
| ($bugs[] | "| \(.[0].model) `\(.[0].name)` | \(map(cell) | join(" | ")) |"),
  "",
  "On the \($deep | length) bugs that take the baseline over 10,000 runs, the default engine needs \(
      $deep | map(gain | log) | add / length | exp | hundredths) times fewer (geometric mean).",
  "Its worst case among those over 100 runs is `\($worst[0].name)`, with \(1 / ($worst | gain) | hundredths) times the baseline's runs.",
  (("mahjong", "raft") as $model
      | "Its slowest search on \($model) took \($bugs | map(.[1] | select(.model == $model).slowest) | max | hundredths) s.")
