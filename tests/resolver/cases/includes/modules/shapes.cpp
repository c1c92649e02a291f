module art.shapes;
int sides() { return Circle{}.radius; } // @sides
//                            ^ def radius!
