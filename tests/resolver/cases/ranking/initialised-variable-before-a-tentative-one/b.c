extern int verbosity;

int is_quiet(void) {
    return verbosity == 0;
    //     ^ def verbosity
}
