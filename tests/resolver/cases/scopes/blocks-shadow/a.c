int n; // @global

int f(int n) // @argument
{
    {
        int n = 1; // @local
        use(n);
        //  ^ def local!
    }
    return n;
    //     ^ def argument!
}

int h(void) {
    return n;
    //     ^ def global!
}
