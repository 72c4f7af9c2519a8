//go:debug decoratemappings=0
//go:debug updatemaxprocs=0

// Adze gives coding agents, people and scripts their file tools.
package main

import (
	"os"

	"adze/cmd"
	_ "adze/internal/base/warmup" // for a faster start
)

func main() { os.Exit(cmd.Main(os.Args)) }
