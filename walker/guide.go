package walker

// A Stamp tells one state of a file from every other.
type Stamp struct {
	Device, Inode           uint64
	Size, Modified, Changed int64
}

// Stamp returns the state that the file was in.
func (i Info) Stamp() Stamp { return Stamp{i.Device, i.Inode, i.Size, i.Modified, i.Changed} }

// A Listing is the entries of an open folder, before any rule has judged them.
// Options.Guide gets it empty, and fills it with Read, or with Add in the order of the names.
type Listing struct {
	f *folder
	w *worker
}

// Dir returns what Entry.Dir will for the folder's entries.
func (l Listing) Dir() string { return l.f.shown }

// Stamp returns the state of the folder itself, which is the vouched one if there is such.
func (l Listing) Stamp() (Stamp, error) {
	if l.f.unopened {
		return l.w.vouched, nil
	}
	return l.f.handle.stamp(".\x00"[:1])
}

// Read lists the folder as a walk without a guide does, in the order of the names.
func (l Listing) Read() error {
	if l.f.unopened {
		if err := l.w.openByName(l.f, l.f.real); err != nil {
			return err
		}
		l.f.unopened = false
	}
	err := l.f.handle.list(l.f.listing)
	l.w.sorter.sort(l.f.listing)
	return err
}

// Grow makes room for entries whose names have nameBytes bytes together.
func (l Listing) Grow(entries, nameBytes int) {
	l.f.items, l.f.names = roomFor(l.f.items, entries), roomFor(l.f.names, nameBytes+entries)
}

// Add appends an entry.
func (l Listing) Add(name []byte, kind Kind, inode uint64) { l.f.add(name, kind, inode) }

// AddForRules appends an entry that may hold ignore rules or mark the folder, and is not to be visited.
func (l Listing) AddForRules(name []byte, kind Kind) {
	l.f.add(name, kind, 0)
	l.f.items[len(l.f.items)-1].ignored, l.f.hasRuleEntries = true, true
}

// Len returns the number of entries.
func (l Listing) Len() int { return len(l.f.items) }

// At returns an entry. Its name is valid until the guide returns.
func (l Listing) At(i int) (name string, kind Kind, inode uint64) {
	it := &l.f.items[i]
	return l.f.name(it), it.kind, it.inode
}

// Spare says that the file i needs no visit if it is still in this state.
// That is looked into only if the rules select it. The folder must not be a vouched one.
func (l Listing) Spare(i int, unchanged Stamp) {
	l.f.stamps = append(l.f.stamps, unchanged)
	l.f.items[i].spared = int32(len(l.f.stamps))
}

// Vouch says that the entry i is in this state now. A folder is then not opened unless
// the guide calls Read for it, and a file's time of modification is not asked for.
func (l Listing) Vouch(i int, now Stamp) {
	l.Spare(i, now)
	l.f.items[i].spared *= -1
}

// vouchedFor returns the state that a guide gave for it, or nil.
func (f *folder) vouchedFor(it *item) *Stamp {
	if it.spared >= 0 {
		return nil
	}
	return &f.stamps[-it.spared-1]
}

func (w *worker) fill(f *folder) error {
	if f.guide != nil {
		return f.guide(Listing{f, w})
	}
	return f.handle.list(f.listing)
}

func (w *walk) spares(f *folder, it *item) bool {
	now, err := f.handle.stamp(f.name(it))
	unchanged := err == nil && now == f.stamps[it.spared-1]
	if !unchanged && w.OnChanged != nil {
		w.OnChanged()
	}
	return unchanged
}
