# `check`, campaigns, shards and corpora. soak.sh is run by hand.
foreach(name check corpora endings grouping shards)
    add_shell_test(campaign/${name} ${name}.sh)
endforeach()
