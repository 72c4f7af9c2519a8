//go:build !linux

package search

func growHuge(buf []byte, _ bool, size int) ([]byte, error) {
	return append(make([]byte, 0, size), buf...), nil
}

func freeHuge([]byte) {}
