/* The main function of a model's tool. A program with its own calls ao_main() itself. */
#include <anyorder/host.h>

int main(int argc, char **argv) {
    return ao_main(ao_program_model(), argc, argv);
}
