#include <optional>
#include <utility>
struct Page {
    int read(); // @changing
    int read() const; // @fixed
    void later() { [*this] { read(); }; [this] { read(); }; }
//                           ^ def fixed!
//                                               ^ def changing!
};
struct Book { Page first, last; };
const Page &cover();
decltype(auto) same(const Page &page) { return page; }
void take(Page &); // @borrow
void take(Page &&); // @steal

void leaf(Book &book, const Book &closed, Page page, std::optional<Page> spare) {
    const auto &[a, b] = book;
    auto [c, d] = closed;
    auto &[e, f] = closed;
    a.read(), c.read(), e.read();
//    ^ def fixed!
//              ^ def changing!
//                        ^ def fixed!
    [own = page] { own.read(); };
//                     ^ def fixed!
    [own = cover()]() mutable { own.read(); };
//                                  ^ def changing!
    [&own = page] { own.read(); };
//                      ^ def changing!
    decltype(auto) kept = cover();
    kept.read(), same(page).read();
//       ^ def fixed!
//                          ^ def fixed!
    take(*spare), take(*std::move(spare));
//  ^ def borrow!
//                ^ def steal!
}
