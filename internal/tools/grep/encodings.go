package grep

import (
	"bytes"
	"context"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"adze/internal/base/textfile"
	"adze/internal/tool"
	"adze/internal/tool/files"
	"adze/walker"
)

// mostSuspects is how many binary files one worker remembers, in case they are UTF-16 without a byte-order mark.
const mostSuspects = 200

// suspect remembers e if its first NUL comes as early as in UTF-16 text.
func (w *worker) suspect(e *walker.Entry) {
	const earlyBytes = 512
	if at := w.file.Binary; at >= 0 && at < earlyBytes && len(w.suspects) < mostSuspects && e.Kind != walker.Special {
		w.suspects = append(w.suspects, walker.Operand{Path: strings.Clone(e.Source()), As: e.Path(), Found: true})
	}
}

// noteEncodings names the files in which a search that found nothing may have missed, because they are not UTF-8.
func (g *run) noteEncodings(ctx context.Context) {
	if g.search.Encoding != nil || g.readsStdin() {
		return
	}
	var suspects []walker.Operand
	for _, w := range g.workers {
		suspects = append(suspects, w.suspects...)
	}
	slices.SortFunc(suspects, func(a, b walker.Operand) int { return files.ComparePaths(a.As, b.As) })
	if suspects != nil {
		g.result.MaybeUTF16 = g.filesWhere(ctx, suspects, walker.Options{}, startsAsUTF16)
	}
	// ASCII is the same in most other encodings, so only other letters are worth a second pass over a tree.
	pattern := strings.Join(g.patterns, "")
	beyondASCII := strings.ContainsFunc(pattern, func(r rune) bool { return r >= utf8.RuneSelf }) || strings.Contains(pattern, `\p`) || strings.Contains(pattern, `\x{`)
	if beyondASCII || g.oneFile {
		g.result.NotUTF8 = g.filesWhere(ctx, g.operands, g.walk, isLegacyText)
	}
}

// filesWhere returns the first files that pass a test, which gets the file and a buffer.
func (g *plan) filesWhere(ctx context.Context, operands []walker.Operand, opts walker.Options, test func(io.Reader, []byte) bool) files.Sample {
	const enough = 6
	paths, _ := files.Gather(ctx, g.env, operands, opts, files.Gathering[string]{
		Reads: true, Most: enough,
		NewPick: func() func(*walker.Entry) (string, bool) {
			file, buf := new(walker.File), make([]byte, textfile.BlockSize)
			return func(e *walker.Entry) (string, bool) {
				if e.Kind != walker.Regular || e.Open(file) != nil {
					return "", false
				}
				defer file.Close()
				return e.Path(), test(file, buf)
			}
		},
	})
	var sample files.Sample
	for _, path := range paths {
		sample.Add(tool.OneLine(path))
	}
	return sample
}

func startsAsUTF16(file io.Reader, buf []byte) bool {
	n, _ := io.ReadFull(file, buf[:512])
	return textfile.UnmarkedUTF16(buf[:n]) != ""
}

// isLegacyText reports whether a file is text with a byte that is not UTF-8.
func isLegacyText(file io.Reader, buf []byte) bool {
	for held := 0; ; {
		n, err := io.ReadFull(file, buf[held:])
		block := buf[:held+n]
		if bytes.IndexByte(block, 0) >= 0 || textfile.MarkOf(block).UTF16() || textfile.MediaType(block) != "" {
			return false
		}
		end := len(block)
		for err == nil && end > len(block)-utf8.UTFMax && (end == len(block) || !utf8.RuneStart(block[end])) {
			end-- // the last character may go on in the next block
		}
		if !utf8.Valid(block[:end]) {
			return true
		}
		if err != nil {
			return false
		}
		held = copy(buf, block[end:])
	}
}

func (n *Notes) encodingNotes(w *tool.Writer) []string {
	var notes []string
	if n.NotUTF8.Paths != nil {
		notes = append(notes, "These files are not UTF-8, so their other letters cannot match: "+n.NotUTF8.String()+"."+
			w.Advise("To search them, set %s to theirs, such as windows-1252 or gbk.", "encoding"))
	}
	if n.MaybeUTF16.Paths != nil {
		notes = append(notes, "These files may be UTF-16 without a byte-order mark: "+n.MaybeUTF16.String()+"."+
			w.Advise("To search them, set %s to utf-16le or utf-16be.", "encoding"))
	}
	return notes
}
