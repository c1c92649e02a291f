int state;
int QUOTED;

int is_open(const char *text) {
    enum {
        PLAIN,
        QUOTED, // @quoted
    } state = PLAIN; // @state

    for (; *text; text++)
        if (*text == '"')
            state = state == PLAIN ? QUOTED : PLAIN;
        //  ^ def state!
    return state == QUOTED;
    //              ^ def quoted!
}
