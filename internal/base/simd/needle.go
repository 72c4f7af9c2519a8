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

// ListSize is the room that List needs.
const ListSize = 128

// List finds many positions in one call, which pays where they are dense. It stores
// count of them, which are all those before next. b is shorter than 2 GiB.
func (n *Needle) List(b []byte, out *[ListSize]int32) (count, next int) {
	positions := len(b) - int(n[2].Offset)
	if positions <= 0 {
		return 0, 0
	}
	return n.list(b, positions, out)
}

func (n *Needle) listGeneric(b []byte, positions int, out *[ListSize]int32) (count, next int) {
	for ; count < len(out) && next < positions; count++ {
		i := n.index(b[next:], positions-next)
		if i < 0 {
			return count, positions
		}
		out[count], next = int32(next+i), next+i+1
	}
	return count, next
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
