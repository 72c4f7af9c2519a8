package tool

import (
	"cmp"
	"fmt"

	"adze/internal/base/fault"
)

// Range holds the flags that pick a part of a list.
type Range struct {
	Offset int  `json:"offset,omitempty"`
	Limit  *int `json:"limit,omitempty"` // nil is the style's; 0 is none
	Spill  bool `json:"spill,omitempty"` // save the whole of a list that an agent style cuts
}

// Check refuses a negative offset or limit.
func (r *Range) Check() error {
	if r.Offset < 0 || r.Limit != nil && *r.Limit < 0 {
		return fault.New(fault.Invalid, "offset and limit cannot be negative")
	}
	return nil
}

// Count returns how many entries may be shown, if the style's own limit is usual.
func (r *Range) Count(usual int) int {
	if r.Limit != nil {
		usual = *r.Limit
	}
	return min(cmp.Or(usual, Unlimited), Unlimited)
}

// End returns how many entries are needed, counting those before the offset.
func (r *Range) End(usual int) int { return min(r.Offset, Unlimited) + r.Count(usual) }

// A Page says which part of a list is shown.
type Page struct {
	Offset     int  `json:"offset"`
	Shown      int  `json:"shown"`
	Total      int  `json:"total"`
	Truncated  bool `json:"truncated"` // more follow
	NextOffset int  `json:"next_offset,omitempty"`
	Spilled
}

// NewPage returns the page of shown entries that starts at offset.
func NewPage(offset, shown, total int) Page {
	p := Page{Offset: offset, Shown: shown, Total: total, Truncated: shown < total-offset}
	if p.Truncated {
		p.NextOffset = offset + shown
	}
	return p
}

// Show makes the page one of so many entries.
func (p *Page) Show(shown int) {
	spilled := p.Spilled
	*p = NewPage(p.Offset, shown, p.Total)
	p.Spilled = spilled
}

// PageNotes says where the page stands. narrower is what the style suggests making more specific.
func (p Page) PageNotes(narrower string) []string {
	showing := fmt.Sprintf("Showing %d-%d of %d.", p.Offset+1, p.Offset+p.Shown, p.Total)
	switch {
	case p.Truncated:
		return []string{"Results are truncated. Consider using a more specific " + narrower + ".",
			fmt.Sprintf("%s Use offset %d for more.", showing, p.NextOffset)}
	case p.Offset == 0 || p.Total == 0:
		return nil
	case p.Shown == 0:
		return []string{fmt.Sprintf("Offset %d is past the end: there are %d results.", p.Offset, p.Total)}
	}
	return []string{showing + " This is the last page."}
}
