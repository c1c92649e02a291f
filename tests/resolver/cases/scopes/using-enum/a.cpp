enum class Valve {
    open, // @valve_open
    shut, // @valve_shut
};

enum class Shop {
    open, // @shop_open
    shut,
};

int shut; // @global

int flow(Valve valve) {
    switch (valve) {
        using enum Valve;
    case open:
    //   ^ def valve_open!
        return 1;
    case shut:
    //   ^ def valve_shut!
        return 0;
    }
    return shut;
    //     ^ def global!
}

struct Sign {
    using enum Shop;
};

Shop morning = Sign::open;
//                   ^ def shop_open!
