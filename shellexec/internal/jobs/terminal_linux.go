package jobs

import "golang.org/x/sys/unix"

const (
	getTermios = unix.TCGETS
	maxLine    = 4095 // a terminal that reads line by line drops the rest
)
