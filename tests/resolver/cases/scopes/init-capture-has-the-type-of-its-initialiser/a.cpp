struct Ticket {
    int id; // @ticket_id
};

struct Seat {
    int id; // @seat_id
};

int book(Ticket ticket, Seat held) { // @arguments
    auto check = [&held = ticket] { // @capture
        return held.id;
        //     ^ def capture!
        //          ^ def ticket_id!
    };
    return check() + held.id;
    //               ^ def arguments!
    //                    ^ def seat_id!
}
