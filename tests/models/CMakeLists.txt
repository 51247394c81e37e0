# The shipped models' seeds show what their READMEs say.
add_shell_test(models/protocols protocols.sh)
