#include <algorithm>
#include <utility>

struct Piece {
    int score; // @piece
};

struct Turn {
    int score; // @turn
};

namespace chess {
Turn move(Piece piece) { // @move
    return {piece.score};
}

Turn max(Piece left, Piece right) { // @max
    return {left.score + right.score};
}

int play(Piece pawn, Piece rook) {
    int total = move(pawn).score;
    //          ^ def move!
    //                     ^ def turn!
    total += max(pawn, rook).score;
    //       ^ def max!
    //                       ^ def turn!
    total += std::move(pawn).score;
    //            ^ def
    //                       ^ def piece
    return std::max(total, 0);
    //          ^ def
}
}
