import java.util.function.Supplier;

enum Sale {
    CASH {
        @Override
        void settle() {} // @cash
    };

    void settle() {}
//       ^ overrides cash!
}

class Shop<T> {
    static final int T = 1; // @field

    Shop() {}
//  ^ uses reference!

    int size() {
        Supplier<Object> opener = Shop::new; // @reference
        return T;
//             ^ def field!
    }
}
