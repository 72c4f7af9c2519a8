package media

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"

	"adze/internal/base/fault"
	"adze/internal/base/workspace"
)

const (
	maxPDFBytes = 7 << 20 // in base64, that is under the 10 MiB at which MCP clients hang up
	maxPDFPages = 100     // the fewest that a provider takes
	maxPDFText  = 64 << 20
	pdfTimeout  = time.Minute
)

// CheckPDFSize refuses a PDF that is too big to send.
func CheckPDFSize(name string, size int64) error {
	if size > maxPDFBytes {
		return fault.New(fault.TooLarge, "%s is a PDF of over %d MiB, so it was not sent; give --pages, such as 1-5, for its text", name, maxPDFBytes>>20)
	}
	return nil
}

func checkPDF(name string, data []byte) error {
	if err := CheckPDFSize(name, int64(len(data))); err != nil {
		return err
	}
	switch {
	case isCutOff(data):
		return fault.New(fault.Invalid, "%s is a PDF that is cut off (it has no end marker), so it was not sent; get a whole copy", name)
	case regexp.MustCompile(`/Encrypt\s*(\d+\s+\d+\s+R|<<)`).Match(data):
		return fault.New(fault.Denied, "%s is a locked (encrypted) PDF, so it was not sent; give --pages, such as 1-5, for its text if it opens without a password", name)
	case pageCount(data) > maxPDFPages:
		return fault.New(fault.TooLarge, "%s is a PDF of over %d pages, so it was not sent; give --pages, such as 1-5, for its text", name, maxPDFPages)
	case !HasPDFObject(data) || !bytes.Contains(data, []byte("/Root")):
		return fault.New(fault.Invalid, "%s is a damaged PDF (it holds no document), so it was not sent; get a whole copy", name)
	}
	return nil
}

// isCutOff reports whether a PDF lacks its end marker, or has the start of an update after it. Readers pass over other bytes there.
func isCutOff(data []byte) bool {
	const tailBytes = 1024 // in which readers look for the marker
	body := bytes.TrimRight(data, "\x00 \t\r\n")
	tail := body[max(len(body)-tailBytes, 0):]
	marker := bytes.LastIndex(tail, []byte("%%EOF"))
	return marker < 0 || regexp.MustCompile(`^%%EOF\s*(\d[\d\s]*o?b?$|xref)|\d\s+obj\b|endstream`).Match(tail[marker:])
}

// HasPDFObject reports whether data holds the start of an object, as every PDF does soon after its header.
func HasPDFObject(data []byte) bool { return regexp.MustCompile(`\d\s+\d+\s*obj\b`).Match(data) }

// Pages are a range of a PDF's pages, counted from 1. A Last of 0 is the end.
type Pages struct{ First, Last int }

// ParsePages reads "3", "1-5" or "4-".
func ParsePages(text string) (Pages, error) {
	first, last, isRange := strings.Cut(strings.ReplaceAll(text, " ", ""), "-")
	if !isRange {
		last = first
	}
	var p Pages
	var errFirst, errLast error
	p.First, errFirst = strconv.Atoi(first)
	if last != "" {
		p.Last, errLast = strconv.Atoi(last)
	}
	if errFirst != nil || errLast != nil || p.First < 1 || last != "" && p.Last < p.First {
		return p, fault.New(fault.Invalid, "%q is not a range of pages; give one page or a first and a last, counted from 1, such as 3 or 1-5", text)
	}
	return p, nil
}

// PDFText returns the text of some pages, each under a line with its number. pdftotext gets the PDF on stdin, so it opens no path.
func PDFText(ctx context.Context, name string, pdf io.Reader, pages Pages) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, pdfTimeout)
	defer cancel()
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, "pdftotext", "-layout", "-enc", "UTF-8", "-eol", "unix", "-f", strconv.Itoa(pages.First), "-l", strconv.Itoa(pages.Last), "-", "-")
	cmd.Stdin, cmd.Stderr = pdf, &stderr
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return "", fault.New(fault.NotFound, "the text of %s needs the program pdftotext, which could not be run (%v); install poppler-utils", name, err)
	}
	text, readErr := workspace.ReadAll("the text of "+name, stdout, maxPDFText)
	if readErr != nil {
		cancel()
	}
	if err := cmd.Wait(); readErr == nil && err != nil {
		lines := strings.Split(strings.TrimSpace(stderr.String()), "\n")
		return "", fault.New(fault.Invalid, "pdftotext cannot read those pages of %s (%v): %s", name, cmp.Or(ctx.Err(), err), lines[len(lines)-1])
	}
	return numberPages(string(text), pages.First), readErr
}

// numberPages puts a heading in place of the form feed that ends each page.
func numberPages(text string, first int) string {
	var out strings.Builder
	for i, page := range strings.Split(strings.TrimSuffix(text, "\f"), "\f") {
		page = strings.TrimRight(strings.ReplaceAll(page, "\x00", ""), " \n")
		fmt.Fprintf(&out, "--- Page %d ---\n%s\n", first+i, cmp.Or(page, "(no text; it may be a scan)"))
	}
	return out.String()
}
