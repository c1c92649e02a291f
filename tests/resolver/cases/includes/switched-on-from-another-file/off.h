static int spare(void) { // @spare
    return 0;
}
