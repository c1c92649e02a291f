export module art.shapes; // @shapes
export import :round;
//             ^ def round!
export int sides(); // @declared
