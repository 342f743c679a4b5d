/* `late_loader LIBRARY SCENARIO` loads the scenarios, and MPI with them, privately: as Python loads an extension. */
#include <dlfcn.h>
#include <stddef.h>

int main(int argc, char **argv)
{
    void *library = argc > 1 ? dlopen(argv[1], RTLD_NOW | RTLD_LOCAL) : NULL;
    int (*run)(int, char **) = library ? (int (*)(int, char **))dlsym(library, "main") : NULL;
    return run ? run(argc - 1, argv + 1) : 2;
}
