import geo;
int convert(long); // @own
int main() { return area(1) + convert(1) + edge(1) + flat::side(1) + turn(1); }
//                  ^ def exported kept
//                            ^ def own!
//                                         ^ def edge!
//                                                         ^ def side!
//                                                                   ^ def turn!
