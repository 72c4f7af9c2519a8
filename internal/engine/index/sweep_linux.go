package index

import (
	"errors"
	"strconv"

	"golang.org/x/sys/unix"

	"adze/walker"
)

// A sweep watches the folders of an index, and compares each with it.
type sweep struct {
	*watch
	ix   *reader
	fd   int
	room int
}

func (s *sweep) enter(parent int, name, path string) {
	dir, err := unix.Openat(parent, name, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return
	}
	defer unix.Close(dir)
	wd := s.add(dir) // first, so that no change falls between the comparison and the watch
	stamp, _ := stampIn(dir, ".")
	n := s.ix.folders.find(stamp)
	was, err := s.ix.listing(n, new(readAhead))
	if err != nil {
		s.changes.add(heavy)
		return
	}
	if _, twice := s.watched[wd]; wd >= 0 && !twice {
		s.watched[wd] = watchedFolder{n, path}
		if s.compare(dir, stamp, &was) {
			s.quiet.add(n)
		}
	}
	for i := range was.len() {
		if was.at(i).indexed(walker.Folder) {
			name := string(was.name(i))
			s.enter(dir, name, path+"/"+name)
		}
	}
}

// add returns the descriptor of a new watch on the open folder dir, or -1.
func (s *sweep) add(dir int) int32 {
	wd, err := -1, error(unix.ENOSPC)
	s.room--
	if s.room >= 0 {
		wd, err = unix.InotifyAddWatch(s.fd, "/proc/self/fd/"+strconv.Itoa(dir), folderEvents)
	}
	switch {
	case errors.Is(err, unix.ENOSPC):
		s.trouble = "there are too few watches for every folder; raise fs.inotify.max_user_watches"
	case err != nil:
		s.trouble = "a folder cannot be watched: " + err.Error()
	}
	return int32(wd)
}

// compare reports whether a folder is as it was, and its files can change through no other.
func (s *sweep) compare(dir int, stamp walker.Stamp, was *listing) bool {
	same := stamp == was.stamp
	if !same && was.stamp.Changed != 0 {
		s.changes.add(1)
	}
	for i := range was.len() {
		if r := was.at(i); r.indexed(walker.Regular) {
			now, links := stampIn(dir, string(was.name(i)))
			if now != r.stamp() {
				s.changes.add(1)
			}
			same = same && now == r.stamp() && links == 1
		}
	}
	return same
}

// stampIn returns zeros for a file that is not there.
func stampIn(dir int, name string) (stamp walker.Stamp, links uint64) {
	var st unix.Stat_t
	_ = unix.Fstatat(dir, name, &st, unix.AT_SYMLINK_NOFOLLOW)
	return walker.Stamp{Device: st.Dev, Inode: st.Ino, Size: st.Size, Modified: st.Mtim.Nano(), Changed: st.Ctim.Nano()}, uint64(st.Nlink) //nolint:unconvert // narrower on arm64
}
