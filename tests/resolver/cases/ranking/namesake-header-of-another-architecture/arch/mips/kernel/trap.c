#include <asm/frame.h>

long trap_address(struct frame *frame) {
//                       ^ def mips
    return frame->pc;
    //            ^ def mips_pc
}
