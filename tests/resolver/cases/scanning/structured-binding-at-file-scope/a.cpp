struct Extent {
    int pixels; // @pixels
};

struct Screen {
    Extent across;
    Extent down;
};

Screen probe();

auto [width, // @width
      height] = probe(); // @height

int area() {
    return width.pixels * height.pixels;
    //     ^ def width!
    //                    ^ def height!
    //                           ^ def pixels
}
