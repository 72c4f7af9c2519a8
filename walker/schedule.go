package walker

import (
	"cmp"
	"runtime"
	"sync"
)

// The output of a walk is a list of tasks in path order. A worker always takes its share of
// the earliest that has not been started, so few results wait and few folders are open.
// What a task leaves undone, such as a folder that it listed, goes right behind it. Whoever
// finishes the list's head emits it, and all finished tasks that follow.

// maxHeld is how much output may wait behind a slow file or a slow reader before workers pause.
const maxHeld = 16 << 20

type task[B Batch] struct {
	step
	next               *task[B] // in the output
	prevTodo, nextTodo *task[B] // among tasks that are waiting, or may yet add others
	out                []B
	first              [1]B // room for the usual out
	started, done      bool
	lists              bool // it may leave further steps
}

type scheduler[B Batch] struct {
	walk *walk
	job  Job[B]
	wg   sync.WaitGroup

	mu       sync.Mutex
	changed  sync.Cond
	head     *task[B]
	todo     task[B] // the anchor of a ring
	spare    *task[B]
	free     []B
	held     int
	unborn   int // workers that may still be started
	waiting  int
	emitting bool
	err      error
}

// Output is a worker's way out. Its visitor writes to Batch.
type Output[B Batch] struct {
	Batch B

	s    *scheduler[B]
	task *task[B]
}

func schedule[B Batch](w *walk, steps []step, job Job[B]) error {
	s := &scheduler[B]{walk: w, job: job, unborn: cmp.Or(w.Threads, runtime.GOMAXPROCS(0)) - 1}
	s.changed.L = &s.mu
	s.todo.prevTodo, s.todo.nextTodo = &s.todo, &s.todo
	s.insert(&s.todo, steps...)
	s.head = s.todo.next
	s.work()
	s.wg.Wait()
	return s.err
}

// insert puts a task for each step behind t, in both lists.
func (s *scheduler[B]) insert(t *task[B], steps ...step) {
	s.walk.unstarted.Add(int32(len(steps)))
	for _, step := range steps {
		n := s.spare
		if n == nil {
			n = new(task[B])
		}
		s.spare = n.next
		*n = task[B]{step: step, next: t.next, prevTodo: t, nextTodo: t.nextTodo}
		n.out = n.first[:0]
		t.next, t.nextTodo, n.nextTodo.prevTodo = n, n, n
		t = n
	}
}

func (t *task[B]) leaveTodo() {
	t.prevTodo.nextTodo, t.nextTodo.prevTodo = t.nextTodo, t.prevTodo
}

func (s *scheduler[B]) work() {
	s.mu.Lock()
	defer s.mu.Unlock()
	out := &Output[B]{s: s, Batch: s.newBatch()}
	w := worker{walk: s.walk, visit: s.job.NewVisitor(out)}
	for t := s.take(); t != nil; t = s.take() {
		out.task = t
		s.mu.Unlock()
		steps := w.run(t.step)
		s.mu.Lock()
		if t.lists {
			s.insert(t, steps...)
			t.leaveTodo()
		}
		t.done = true
		out.handIn()
	}
}

// take returns the earliest task that has not been started, or nil when there can be no more.
func (s *scheduler[B]) take() *task[B] {
	for s.todo.nextTodo != &s.todo {
		t := s.todo.nextTodo
		for t.started {
			t = t.nextTodo
		}
		if t == &s.todo || s.held > maxHeld && t != s.head {
			s.wait()
			continue
		}
		s.claim(t)
		if t.nextTodo != &s.todo {
			s.recruit()
		}
		if !t.lists {
			t.leaveTodo()
		}
		return t
	}
	s.changed.Broadcast()
	return nil
}

// claim starts t, and makes a new task of what is more than one worker's share.
func (s *scheduler[B]) claim(t *task[B]) {
	rest := t.step
	t.hi, t.lists = s.walk.pace.share(rest)
	rest.lo = t.hi
	if rest.lo < rest.hi {
		rest.in.steps.Add(1)
		s.insert(t, rest)
	}
	t.started = true
	s.walk.unstarted.Add(-1)
}

// recruit finds a worker for the next task. A search of one file never starts a second.
func (s *scheduler[B]) recruit() {
	if s.waiting > 0 {
		s.changed.Signal()
	} else if s.unborn > 0 {
		s.unborn--
		s.wg.Go(s.work)
	}
}

func (s *scheduler[B]) wait() {
	s.waiting++
	s.changed.Wait()
	s.waiting--
}

func (s *scheduler[B]) newBatch() B {
	if len(s.free) == 0 {
		return s.job.NewBatch()
	}
	b := s.free[len(s.free)-1]
	s.free = s.free[:len(s.free)-1]
	return b
}

// Flush hands in Batch before the visit is over, and replaces it. It waits while
// too much is held, and reports whether more output is wanted.
func (o *Output[B]) Flush() bool {
	s := o.s
	s.mu.Lock()
	defer s.mu.Unlock()
	o.handIn()
	for s.held > maxHeld && (s.head != o.task || len(o.task.out) > 0) {
		s.wait()
	}
	return !s.walk.over()
}

func (o *Output[B]) handIn() {
	s := o.s
	if size := o.Batch.Size(); size > 0 {
		s.held += size
		o.task.out = append(o.task.out, o.Batch)
		s.drain()
		o.Batch = s.newBatch()
		return
	}
	s.drain()
}

// drain emits all that is next in order, unless another worker is doing so.
func (s *scheduler[B]) drain() {
	if s.emitting {
		return
	}
	s.emitting = true
	for t := s.head; t != nil && (t.done || len(t.out) > 0); t = s.head {
		if len(t.out) == 0 {
			s.head, t.next, s.spare = t.next, s.spare, t
		} else {
			b := t.out[0]
			t.out = t.out[1:]
			s.emit(b)
		}
		if s.held > maxHeld { // the head has moved, and it may always go on
			s.changed.Broadcast()
		}
	}
	s.emitting = false
}

func (s *scheduler[B]) emit(b B) {
	size := b.Size()
	if s.err == nil {
		s.mu.Unlock()
		err := s.job.Emit(b)
		s.mu.Lock()
		s.err = err
		if err != nil {
			s.walk.stopped.Store(true)
		}
	}
	if s.held > maxHeld {
		s.changed.Broadcast()
	}
	s.held -= size
	b.Reset()
	s.free = append(s.free, b)
}
