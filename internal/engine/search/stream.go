package search

import (
	"cmp"

	"adze/internal/base/simd"
	"adze/internal/base/textfile"
)

const markLength = len(textfile.BOM) // of the longest byte-order mark

func (s *Searcher) search(src Source) error {
	if s.buf == nil {
		s.buf = make([]byte, bufferSize)
	}
	in := input{Source: src, buf: s.buf[:0]}
	defer in.free()
	if src.Live {
		in.pipe = src.Reader
	}
	for !in.eof && (len(in.buf) == 0 || len(in.buf) < markLength && in.buf[0] >= textfile.BOM[0]) {
		if err := in.read(); err != nil {
			return err
		}
	}
	skipped, decoded := s.decode(&in)
	s.mmapBinaryCheck = src.Binary != AsText && (s.multiline || src.MmapBinaryCheck && skipped == 0 && !decoded)
	if !in.eof && !decoded && len(in.buf)+skipped == bufferSize {
		if done, err := s.searchMapped(&in, skipped); done {
			return err
		}
	}
	if s.multiline {
		return s.searchWhole(&in)
	}
	if s.mmapBinaryCheck {
		s.inspect(in.buf, 0)
	}
	return s.stream(&in, 0)
}

// decode drops a byte-order mark, and puts a decoder before an input that needs one.
func (s *Searcher) decode(in *input) (skipped int, decoded bool) {
	enc := s.Encoding
	if !s.IgnoreMark {
		mark := textfile.MarkOf(in.buf)
		enc, skipped = cmp.Or(mark.Encoding(), enc), len(mark)
	}
	if enc == nil {
		if skipped > 0 {
			in.buf = in.buf[:copy(in.buf, in.buf[skipped:])]
		}
		return skipped, false
	}
	if in.eof {
		in.Reader = nil
	}
	in.Reader, in.buf, in.eof = s.decoder.Open(enc, in.buf[skipped:], in.Reader), in.buf[:0], false
	return skipped, true
}

// stream searches the rest of in, of whose buffer the lines before from are context.
func (s *Searcher) stream(in *input, from int) error {
	for checked := from; ; {
		if in.eof && s.plainMiss(in.buf, from) {
			return nil
		}
		var more bool
		from, more = s.checkBinary(in.buf, from, checked)
		if !more {
			return nil
		}
		checked = max(checked, from)
		end := len(in.buf)
		if !in.eof {
			end = lineStart(in.buf, checked, end, s.Terminator)
		}
		if in.eof || end > checked {
			if !s.window(in.buf[:end], from) || in.eof {
				return nil
			}
			from = s.roll(in, end)
		}
		checked = len(in.buf)
		if in.Live && !s.sink.Pause() {
			return nil
		}
		if err := s.ctx.Err(); err != nil {
			return err
		}
		if err := in.read(); err != nil {
			return err
		}
	}
}

// plainMiss reports that a file has no hit, before any search for a NUL in its last
// lines: most files end here, and nothing is said of them whether binary or not.
func (s *Searcher) plainMiss(buf []byte, from int) bool {
	const telltale = 256 // a binary file nearly always shows itself this early, and is not worth matching
	if s.Hits > 0 || s.Invert || s.Passthru || s.Thorough || s.binary != Quit || simd.IndexByte(buf[:min(len(buf), telltale)], 0) >= 0 {
		return false
	}
	at := -1
	if from < len(buf) {
		at = s.scan.matcher.FindLine(buf, from)
	}
	if at >= 0 {
		s.scan.clear = lineStart(buf, from, at, s.Terminator)
	}
	return at < 0
}

// checkBinary deals with any NUL in buf[checked:]. It returns where the lines to search
// now start, which was at from, and whether the search goes on.
func (s *Searcher) checkBinary(buf []byte, from, checked int) (int, bool) {
	if s.binary == AsText || s.mmapBinaryCheck {
		return from, true
	}
	at := simd.IndexByte(buf[checked:], 0)
	if at < 0 {
		return from, true
	}
	at += checked
	s.scan.clear = 0
	if s.base == 0 && checked == 0 && at >= markLength {
		// ripgrep reads the place of a mark on its own, so a line within it comes before the NUL.
		from = lineStart(buf, 0, markLength, s.Terminator)
		if !s.window(buf[:from], 0) {
			return from, false
		}
	}
	if s.Binary < 0 {
		s.Binary = s.base + int64(at)
	}
	for i := at; i < len(buf) && s.binary == Convert; i++ {
		if buf[i] == 0 {
			buf[i] = s.Terminator
		}
	}
	return from, s.binary == Convert
}

// roll drops the lines before in.buf[end] that no context can need, and returns where end went.
func (s *Searcher) roll(in *input, end int) int {
	drop := s.leave(in.buf, end)
	in.buf = in.buf[:copy(in.buf, in.buf[drop:])]
	return end - drop
}

// leave makes ready to drop what lies before the context of buf[end], and returns its length.
func (s *Searcher) leave(buf []byte, end int) int {
	drop, _ := s.precedingLines(buf, end)
	if !s.counting {
		s.scan.countTo(buf, end)
	}
	s.scan.counted, s.scan.ahead = end-drop, 0
	s.shift(drop)
	return drop
}
