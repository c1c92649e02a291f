//go:build !windows

package store

func Lock() {} // @lock_others
