struct Feet;
struct Metres { operator Feet(); };
//              ^ uses taken~
struct Feet { Feet(const Metres &); Feet(int); };
bool operator==(Metres, Feet); // @converting
bool operator==(int, Metres); // @reversed
void take(Feet);

bool measure(Metres metres) {
    take(metres); // @taken
    return metres == 1;
//                ^ def converting reversed
}
