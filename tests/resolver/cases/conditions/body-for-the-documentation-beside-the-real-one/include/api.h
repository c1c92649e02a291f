#ifdef MAKING_DOCS
struct channel { // @shown
    int depth; // @shown_depth
};
#else
struct channel;
#endif

int channel_depth(struct channel *channel);
