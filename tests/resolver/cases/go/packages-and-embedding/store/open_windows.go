package store

func Lock() {} // @lock_windows
