static int flush(void) { // @flush
    return 0;
}
