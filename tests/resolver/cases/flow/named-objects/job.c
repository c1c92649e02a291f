#include "job.h"

static struct job *waiting;

void job_queue(struct job *job) {
  job->next = waiting;
  waiting = job;
}

void job_cancel(struct job *job) {
  waiting = job->next;
}

void job_drain(void) {
  for (struct job *job = waiting; job; job = job->next)
    job->run(job); // @runs
}
