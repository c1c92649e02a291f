struct Cursor { // @global
    int row;
};

struct Metres {}; // @metres

struct Table {
    struct Cursor { // @nested
        int row; // @row
    };

    operator Metres() const;
    //       ^ def metres!
    operator Cursor() const;
    //       ^ def nested!
    auto start() -> Cursor;
    //              ^ def nested!
};

auto Table::start() -> Cursor {
//                     ^ def nested!
    return {};
}

Table::operator Cursor() const {
//              ^ def nested!
    return {};
}

auto origin() -> Cursor;
//               ^ def global!

int first_row(Table table) {
    return table.start().row;
    //                   ^ def row!
}
