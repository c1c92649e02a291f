struct job { void (*run)(void); };
struct disk { struct job reset, scan, flush; };

static void on_reset(void) {}
//          ^ callers set_up~ copy~

void probe(struct disk *disk) {
  disk->reset.run = on_reset; // @set_up
  disk->scan = disk->reset;
}

void scan(struct disk *disk) { disk->scan.run(); } // @copy
void flush(struct disk *disk) { disk->flush.run(); }
