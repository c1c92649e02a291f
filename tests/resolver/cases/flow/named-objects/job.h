struct job {
  void (*run)(struct job *);
  struct job *next;
};

#define JOB_SET(job, function) do { (job)->run = (function); } while (0)
#define JOB_INIT(job, function) JOB_SET(job, function)

void job_queue(struct job *job);
void job_cancel(struct job *job);
