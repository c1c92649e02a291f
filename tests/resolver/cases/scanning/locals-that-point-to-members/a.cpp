struct Mixer {
    int bass;
    int boost(int by);
};

int knob;
int action;

int turn(Mixer &mixer) {
    int Mixer::*knob = &Mixer::bass; // @knob
    int (Mixer::*action)(int) = &Mixer::boost; // @action
    int level = mixer.*knob; // @level
    //                 ^ def knob!
    return (mixer.*action)(level);
    //             ^ def action!
    //                     ^ def level!
}
