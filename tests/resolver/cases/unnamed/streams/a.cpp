#include <iostream>
#include <sstream>
struct Point {};
struct Line {};
std::ostream &operator<<(std::ostream &, const Point &); // @point
//            ^ uses printed! kept!
std::ostream &operator<<(std::ostream &, const Line &); // @line

void show(Point point, Line line) {
    std::cout << "at " << point << 1 << line; // @printed
//            ^ def
//                     ^ def point!
//                                   ^ def line!
    std::ostringstream text;
    text << point; // @kept
//       ^ def point!
}
