# What runs anyorder on other people's schedulers. slurm.sh is run by hand.
add_shell_test(ci/clusterfuzzlite clusterfuzzlite.sh)
