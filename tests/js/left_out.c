/* The tool with nothing but what stands in for the JavaScript host. */
#include <anyorder/tool.h>

extern const ao_language language_js;
static const ao_language *const languages[] = {&language_js, NULL};

const ao_model *ao_program_model(void) {
    return ao_hosted_model(languages);
}

int main(int argc, char **argv) {
    return ao_hosted_main(languages, argc, argv);
}
