package nfa

import "adze/matcher/internal/syntax"

// An Outcome is how a search ended.
type Outcome uint8

// The outcomes.
const (
	None   Outcome = iota // no match up to the end of the text
	Found                 // a match
	Idle                  // no match starts before the position returned
	GaveUp                // another engine must decide
)

// A Span is the place of a match, or of a line.
type Span struct{ Start, End int }

// A Marks is a set of small numbers that is cleared in constant time.
type Marks struct {
	stamps []uint32
	now    uint32
}

// Reset empties the set, and makes room for the numbers below n.
func (m *Marks) Reset(n int) {
	m.now++
	if m.now == 0 || len(m.stamps) < n {
		m.stamps, m.now = make([]uint32, n), 1
	}
}

// Add puts i in the set, and reports whether it is new.
func (m *Marks) Add(i int32) bool {
	isNew := m.stamps[i] != m.now
	m.stamps[i] = m.now
	return isNew
}

// A thread waits at a Step or Match, or passes the rest of a character before it goes on to pc.
type thread struct{ pc, skip int32 }

// threads are ranked, best first, and each owns a stretch of slots.
type threads struct {
	list  []thread
	slots []int
	seen  Marks
}

func (t *threads) reset(insts int) {
	t.list, t.slots = t.list[:0], t.slots[:0]
	t.seen.Reset(insts)
}

func (t *threads) push(th thread, slots []int) {
	t.list = append(t.list, th)
	if len(slots) == 2 { // the usual case, without a call to copy
		t.slots = append(t.slots, slots[0], slots[1])
	} else {
		t.slots = append(t.slots, slots...)
	}
}

// A task is a branch to try later or, if pc is negative, the old value of slot ^pc.
type task struct {
	pc int32
	at int
}

// A VM runs a forward Prog in time linear in the text.
type VM struct {
	Poll      Poll
	prog      *Prog
	cur, next threads
	stack     []task
	fresh     []int
	visited   []uint64
}

const pollEvery = 1 << 10 // bytes

// NewVM returns a VM for p.
func NewVM(p *Prog) *VM { return &VM{prog: p} }

// Search looks for the leftmost-first match from at on, or with earliest for
// the one that ends first. Once beyond pass it stops as soon as it is idle, at
// the position that it returns. A match fills slots, which has at least two.
func (vm *VM) Search(buf []byte, at, pass int, earliest bool, slots []int) (int, Outcome) {
	p, outcome := vm.prog, None
	cur, next := &vm.cur, &vm.next
	cur.reset(len(p.Insts))
	vm.fresh = append(vm.fresh[:0], slots...)
	unset(vm.fresh)
	for ; at <= len(buf); at++ {
		if len(cur.list) == 0 && outcome == Found {
			break
		} else if len(cur.list) == 0 && at > pass {
			return at, Idle
		}
		if at%pollEvery == pollEvery-1 {
			vm.Poll.Call()
		}
		if outcome != Found {
			vm.fresh[0] = at
			vm.follow(cur, p.Start, buf, at, vm.fresh)
		}
		next.reset(len(p.Insts))
		if vm.step(cur, next, buf, at, slots) {
			outcome = Found
			if earliest {
				break
			}
		}
		cur, next = next, cur
	}
	return slots[1], outcome
}

func unset(slots []int) {
	for i := range slots {
		slots[i] = -1
	}
}

// step moves the threads over buf[at]. One that has matched is copied to slots, and ends all below it.
func (vm *VM) step(cur, next *threads, buf []byte, at int, slots []int) (matched bool) {
	insts := vm.prog.Insts
	for i, t := range cur.list {
		own := cur.slots[i*len(slots):][:len(slots)]
		if t.skip == 0 {
			inst := &insts[t.pc]
			if inst.Op == Match {
				copy(slots, own)
				slots[1] = at
				return true
			}
			if at == len(buf) {
				continue
			}
			class := &vm.prog.Classes[inst.Arg]
			t = (thread{inst.Out, 1})
			if !class.Bytes.Has(buf[at]) {
				t.skip = int32(class.width(buf[at:]))
			}
		}
		switch t.skip--; {
		case t.skip < 0:
		case t.skip == 0 && insts[t.pc].Op != Step:
			vm.follow(next, t.pc, buf, at+1, own)
		case t.skip > 0 || next.seen.Add(t.pc):
			next.push(t, own)
		}
	}
	return false
}

// follow adds to list the threads that pc leads to without taking a byte.
func (vm *VM) follow(list *threads, pc int32, buf []byte, at int, slots []int) {
	for vm.stack = append(vm.stack[:0], task{pc: pc}); len(vm.stack) > 0; {
		top := vm.stack[len(vm.stack)-1]
		vm.stack = vm.stack[:len(vm.stack)-1]
		if top.pc < 0 {
			slots[^top.pc] = top.at
			continue
		}
		for pc, alive := top.pc, true; alive && list.seen.Add(pc); pc = vm.prog.Insts[pc].Out {
			switch inst := vm.prog.Insts[pc]; inst.Op {
			case Split:
				vm.stack = append(vm.stack, task{pc: inst.Arg})
			case Save:
				vm.stack = append(vm.stack, task{^inst.Arg, slots[inst.Arg]})
				slots[inst.Arg] = at
			case Assert:
				alive = vm.prog.HoldsAt(syntax.Look(inst.Arg), buf, at)
			default:
				list.push(thread{pc: pc}, slots)
				alive = false
			}
		}
	}
}
