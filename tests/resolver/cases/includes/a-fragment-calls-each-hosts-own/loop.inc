static int run(void)
{
    return step(); // @call
    //     ^ def fast~ slow~
}
