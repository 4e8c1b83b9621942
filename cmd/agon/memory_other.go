//go:build !linux

package main

// respectMemoryCap does nothing where the cap cannot be read. GOMEMLIMIT works there.
func respectMemoryCap() {}
