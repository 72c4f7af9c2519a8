package nfa

import (
	"slices"

	"adze/matcher/internal/syntax"
)

// maxVisited bounds the bits that backtracking may use to stay linear.
const maxVisited = 1 << 18

// Groups fills slots with the bounds of each group in the match buf[start:end],
// or -1 for a group that took no part.
func (vm *VM) Groups(buf []byte, start, end int, slots []int) {
	unset(slots)
	if bits := int64(len(vm.prog.Insts)) * int64(end-start+1); bits > maxVisited {
		vm.Search(buf, start, start, false, slots)
	} else {
		words := int(bits/64 + 1)
		vm.visited = slices.Grow(vm.visited[:0], words)[:words]
		clear(vm.visited)
		vm.backtrack(buf, start, end, slots)
	}
	slots[0], slots[1] = start, end
}

// backtrack tries one path at a time, which beats the Pike VM on short matches.
func (vm *VM) backtrack(buf []byte, start, end int, slots []int) {
	p := vm.prog
	vm.stack = append(vm.stack[:0], task{p.Start, start})
	for len(vm.stack) > 0 {
		top := vm.stack[len(vm.stack)-1]
		vm.stack = vm.stack[:len(vm.stack)-1]
		if top.pc < 0 {
			slots[^top.pc] = top.at
			continue
		}
		for pc, at, alive := top.pc, top.at, true; alive; pc = p.Insts[pc].Out {
			bit := (at-start)*len(p.Insts) + int(pc)
			if vm.visited[bit>>6]>>(bit&63)&1 != 0 {
				break
			}
			vm.visited[bit>>6] |= 1 << (bit & 63)
			switch inst := p.Insts[pc]; inst.Op {
			case Match:
				return
			case Step:
				alive = at < end
				if alive {
					width := p.Classes[inst.Arg].width(buf[at:end])
					at, alive = at+width, width > 0
				}
			case Split:
				vm.stack = append(vm.stack, task{inst.Arg, at})
			case Assert:
				alive = p.HoldsAt(syntax.Look(inst.Arg), buf, at)
			case Save:
				vm.stack = append(vm.stack, task{^inst.Arg, slots[inst.Arg]})
				slots[inst.Arg] = at
			}
		}
	}
}
