package nfa

// A Poll is called now and then during a long search, so that it can abandon the search by a panic.
type Poll func()

// Call calls p, unless it is nil.
func (p Poll) Call() {
	if p != nil {
		p()
	}
}
