export module geo;
import units;
export import angles;
export int area(long); // @exported
int area(int); // @kept
export { int edge(int); } // @edge
export namespace flat { int side(int); } // @side
