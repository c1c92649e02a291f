struct Length { double metres; }; // @metres
Length operator""_km(unsigned long long); // @integer
//     ^ uses whole!
Length operator"" _km(long double); // @real
Length operator""_len(const char *, unsigned long); // @text
//     ^ uses spelled!

double trip() {
    Length a = 12_km; // @whole
//             ^ def integer!
//               ^ def integer!
    Length b = 1.5_km;
//             ^ def real!
//                ^ def real!
    return ("ten"_len).metres; // @spelled
//               ^ def text!
//                     ^ def metres!
}
