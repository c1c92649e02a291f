#include "job.h"

int weigh(struct job *job, int size) {
    int sum = job->size + job->is_done + job->last;
    //             ^ def size!
    //                         ^ def done!
    //                                        ^ def last!
    sum += job->next->cost + job->steps[1].cost;
    //          ^ def next!
    //                ^ def cost!
    //                            ^ def steps!
    //                                     ^ def cost!
    sum += job->pick(1)->cost + job->result.code;
    //          ^ def pick!
    //                   ^ def cost!
    //                                      ^ def code!
    sum += job->lock + job->guarded + job->padded;
    //          ^ def lock!
    //                      ^ def guarded!
    //                                     ^ def padded
    return job->HIDDEN(size) + job->HIDDEN(next)->HIDDEN(cost);
    //                 ^ def size!
    //                                                   ^ def cost!
}
