import art.shapes;
//     ^ def shapes!
//         ^ def shapes!
int main() { Circle circle; return sides() + circle.radius; }
//                                 ^ def sides!
//                                                  ^ def radius!
