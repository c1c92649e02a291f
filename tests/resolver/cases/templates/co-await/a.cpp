struct Reply { int code; }; // @code
struct Other { int code; };
template <class T> struct Waiter { T await_resume(); };
template <class T> struct Task {
    Waiter<T> operator co_await(); // @await
//            ^ uses awaited!
};
Task<Reply> ask();
Waiter<Reply> poll();

Task<int> serve() {
    auto reply = co_await ask(); // @awaited
//               ^ def await!
    co_return reply.code + (co_await poll()).code;
//                  ^ def code!
//                                           ^ def code!
}
