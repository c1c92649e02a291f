export module other;
export struct Circle { int radius; };
