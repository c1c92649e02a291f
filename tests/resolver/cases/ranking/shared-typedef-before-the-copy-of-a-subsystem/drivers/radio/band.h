struct band {
    u64 lowest;
//  ^ def shared
};
