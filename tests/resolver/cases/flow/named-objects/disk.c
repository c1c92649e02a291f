#include "job.h"

struct disk {
  struct job reset;
  struct job scan;
};

static void disk_reset(struct job *job) {}
//          ^ callers set_reset~ queues_reset~ runs~
static void disk_scan(struct job *job) {}
//          ^ callers set_scan~ queues_scan~ scans_now~ runs~

void disk_probe(struct disk *disk) {
  JOB_INIT(&disk->reset, disk_reset); // @set_reset
  JOB_INIT(&disk->scan, disk_scan); // @set_scan
}

void disk_fail(struct disk *disk) {
  job_queue(&disk->reset); // @queues_reset
}

void disk_change(struct disk *disk) {
  job_queue(&disk->scan); // @queues_scan
  disk->scan.run(&disk->scan); // @scans_now
}

void disk_remove(struct disk *disk) {
  job_cancel(&disk->reset);
}
