package scales

func Weigh() {}
