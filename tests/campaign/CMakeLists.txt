# `check`, campaigns, shards and corpora. soak.sh is run by hand.
foreach(name budgets check corpora endings given grouping pins shards)
    add_shell_test(campaign/${name} ${name}.sh)
endforeach()
