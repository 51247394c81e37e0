# What runs anyorder on other people's systems and schedulers. slurm.sh is run by hand.
add_shell_test(ci/clusterfuzzlite clusterfuzzlite.sh)
add_shell_test(ci/systems systems.sh)
