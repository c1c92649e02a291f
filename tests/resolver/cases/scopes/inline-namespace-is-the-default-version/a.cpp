namespace wire {
namespace v1 {
struct Packet {
    int size; // @old
};
}

inline namespace v2 {
struct Packet { // @packet
    int size; // @new
};
}

void send(Packet packet) {} // @send
}

int compare(wire::Packet current, wire::v1::Packet legacy) {
//                ^ def packet!
    send(current);
//  ^ def send!
    return current.size - legacy.size;
    //             ^ def new!
    //                           ^ def old!
}
