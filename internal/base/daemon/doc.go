// Package daemon starts detached copies of this binary, and connects to them
// over Unix sockets that only their owner can use. A socket's path may be of any
// length, if its last part is under 80 bytes. The package is empty except on Linux and macOS.
package daemon
