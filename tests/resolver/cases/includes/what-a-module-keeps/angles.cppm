export module angles;
export template <class T> T turn(T); // @turn
