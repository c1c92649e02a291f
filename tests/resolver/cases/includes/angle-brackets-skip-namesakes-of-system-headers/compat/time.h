struct tm {
    int tm_year;
};
