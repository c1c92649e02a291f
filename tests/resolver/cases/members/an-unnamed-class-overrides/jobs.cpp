struct Job {
    virtual void run() {}
    //           ^ overrides global! local!
};

struct : Job {
    void run() override {} // @global
} nightly;

void once()
{
    struct : Job {
        void run() override {} // @local
    } job;
}
