package simd

import "bytes"

// A Probe asks for a byte at some distance from a position.
type Probe struct {
	Offset uint8
	Byte   byte
	Ignore byte // bits that may differ; they are set in Byte
}

// A Needle is three probes, which may repeat, the last with the greatest offset.
type Needle [3]Probe

// Index returns the first position in b at which all probes succeed, or -1.
func (n *Needle) Index(b []byte) int {
	positions := len(b) - int(n[2].Offset)
	if positions <= 0 {
		return -1
	}
	return n.index(b, positions)
}

func (n *Needle) indexGeneric(b []byte, positions int) int {
	first, second, third := n[0], n[1], n[2]
	lead := b[first.Offset:][:positions]
	for i := 0; i < len(lead); i++ {
		if first.Ignore == 0 && len(lead)-i > avx2 {
			skip := bytes.IndexByte(lead[i:], first.Byte)
			i += skip
			if skip < 0 {
				break
			}
		}
		if lead[i]|first.Ignore == first.Byte &&
			b[i+int(second.Offset)]|second.Ignore == second.Byte &&
			b[i+int(third.Offset)]|third.Ignore == third.Byte {
			return i
		}
	}
	return -1
}
