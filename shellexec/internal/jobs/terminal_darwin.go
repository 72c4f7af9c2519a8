package jobs

import "golang.org/x/sys/unix"

const (
	getTermios = unix.TIOCGETA
	maxLine    = 1023 // a terminal that reads line by line drops the rest
)
