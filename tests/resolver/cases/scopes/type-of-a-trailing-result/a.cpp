struct Cursor { // @global
    int row;
};

struct Table {
    struct Cursor { // @nested
        int row; // @row
    };

    auto start() -> Cursor;
    //              ^ def nested!
};

auto Table::start() -> Cursor {
//                     ^ def nested!
    return {};
}

auto origin() -> Cursor;
//               ^ def global!

int first_row(Table table) {
    return table.start().row;
    //                   ^ def row!
}
