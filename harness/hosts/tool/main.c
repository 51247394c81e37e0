/* The main function of the tool `anyorder`, which takes its model from a file. */
#include "kit/coverage.h"
#include "tool/languages.h"

int main(int argc, char **argv) {
    coverage_start();
    return ao_hosted_main(hosted_languages, argc, argv);
}
