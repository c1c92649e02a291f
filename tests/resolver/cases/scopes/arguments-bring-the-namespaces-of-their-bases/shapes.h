namespace paint {
struct Drawable {};

inline void render(const Drawable &what) {} // @base
}

namespace audio {
struct Clip {};

inline void render(const Clip &what) {}
}

namespace shapes {
struct Polygon : paint::Drawable {};
}
