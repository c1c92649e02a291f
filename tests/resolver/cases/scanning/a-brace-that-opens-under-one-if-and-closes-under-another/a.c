void drain(int kind) {
  while (1) {
    int left = 4; // @left
#ifdef FAST
    hurry();
#else
    if (kind) {
#endif
      wait();
#ifndef FAST
    }
#endif
    report(left);
//         ^ def left!
  }
}
