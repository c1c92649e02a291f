static int retries;
int verbosity;

int attempts(void) {
    return retries + verbosity;
    //     ^ def retries
    //               ^ def verbosity
}

static int retries = 3; // @retries
int verbosity = 1; // @verbosity
