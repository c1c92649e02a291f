#include <far/Clock>
struct Alarm : Clock { // @alarm
//             ^ derived alarm! snooze!
    Clock *backup;
    Bell *bell;
    void arm() {
        backup->wind(); // @first
//              ^ uses first! second! inherited! bare~ untyped~
        bell->wind();
        wind(); // @bare
        unknown().wind(); // @untyped
        Clock::now(); // @now
//             ^ callers now!
    }
};
struct Snooze : Alarm {}; // @snooze

void again(const Clock &clock, Alarm &alarm) {
    clock.wind(); // @second
    alarm.wind(); // @inherited
}
