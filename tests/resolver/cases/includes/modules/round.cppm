export module art.shapes:round; // @round
export struct Circle { int radius; }; // @radius
