struct Pool {
    template <class T, class... Rest> T *place(int slot, Rest &&...rest) {
        return new (at(slot)) T(static_cast<Rest &&>(rest)...);
    }
    template <class T, class... Rest> T *first(Rest... rest) { return place<T>(0, rest...); }
    template <class T, class... Rest> T *find(Rest... keys);
    void *at(int);
};
struct Fault {
    Fault(const char *why);
//  ^ uses placed! through! aliased! heir! grandchild! base!
    Fault(int code, const char *why);
};
using Trouble = Fault;
struct Late : Fault { using Fault::Fault; };
struct Later : Late { using Late::Late; };
struct Own : Fault { Own() : Fault("own") {} }; // @base

void raise(Pool &pool) {
    pool.place<Fault>(3, "placed"); // @placed
    pool.first<Fault>("first"); // @through
    pool.first<Fault>(1, "coded");
    pool.find<Fault>("key");
    Trouble a("aliased"); // @aliased
    Late b("late"); // @heir
    Later c("later"); // @grandchild
}
