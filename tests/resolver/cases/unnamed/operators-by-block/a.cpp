struct Tone {};
namespace soft { Tone operator+(Tone, Tone); }
//                    ^ uses quiet!
namespace loud { Tone operator+(Tone, Tone); }
//                    ^ uses noisy!

void mix(Tone a) {
    { using namespace soft; a + a; } // @quiet
    { using namespace loud; a + a; } // @noisy
}
