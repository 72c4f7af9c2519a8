package grep

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"adze/internal/tool"
)

const (
	maxDefinitions = 30
	fewDefinitions = 5 // so many are given with their signatures
	maxPlaces      = 5
)

// An Overview says where to look next when a search has more matches than its first page holds.
type Overview struct {
	Name            string
	Definitions     []Definition
	MoreDefinitions bool
	Files, Folders  []Place // with the most matches
}

// A Place is a file or a folder, and how many matches it holds.
type Place struct {
	Path    string
	Matches int
	Ties    int // other files that hold as many
}

// A matchedFile is what is kept of each file that matches.
type matchedFile struct {
	Place
	size, modified int64
	hint
}

// wantsOverview reports whether the request is for a first page, of the usual size.
func (g *plan) wantsOverview() bool { return g.req.Offset == 0 && g.req.Limit == nil }

// addOverview gives a first page that has overflowed its overview, which takes at most a fifth of the budget.
func (r *Result) addOverview(ctx context.Context, b *tool.Budget) bool {
	if r.ranking == nil || !r.Page.Truncated || !r.run.wantsOverview() {
		return false
	}
	o := &r.Overview
	if o.Name = r.run.soughtName(); o.Name != "" {
		o.Definitions, o.MoreDefinitions = r.ranking.definitions(ctx, o.Name, r.records)
	}
	o.Files, o.Folders = busiestFiles(r.ranking.matched), busiestFolders(r.ranking.matched)
	for len(strings.Join(o.notes(), "")) > b.Bytes/5 {
		switch {
		case len(o.Folders) > 0:
			o.Folders = nil
		case len(o.Definitions) > len(o.Files):
			o.Definitions, o.MoreDefinitions = o.Definitions[:len(o.Definitions)-1], true
		default:
			o.Files = o.Files[:len(o.Files)-1]
		}
	}
	return true
}

// busiestFiles returns the files with the most matches, if there are several. Of those with equally many, it names
// the one that the pages show first and counts the others, so that ties do not crowd out the rest.
func busiestFiles(matched []matchedFile) (busiest []Place) {
	if len(matched) < 2 {
		return nil
	}
	byCount := make(map[int]matchedFile)
	for _, f := range matched {
		first, tied := byCount[f.Matches]
		if tied {
			f.Ties = first.Ties + 1
			first.Ties++
		}
		if !tied || f.modified > first.modified {
			first = f
		}
		byCount[f.Matches] = first
	}
	for _, f := range byCount {
		busiest = keepBusiest(busiest, f.Place)
	}
	return busiest
}

// busiestFolders returns those with the most matches, of the folders in the one that holds them all. A few files need none.
func busiestFolders(matched []matchedFile) (busiest []Place) {
	if len(matched) <= maxPlaces {
		return nil
	}
	common := matched[0].Path[:strings.LastIndexByte(matched[0].Path, '/')+1]
	for _, f := range matched {
		for !strings.HasPrefix(f.Path, common) {
			common = common[:strings.LastIndexByte(common[:len(common)-1], '/')+1]
		}
	}
	counts := make(map[string]int)
	for _, f := range matched {
		if slash := strings.IndexByte(f.Path[len(common):], '/'); slash >= 0 {
			counts[f.Path[:len(common)+slash+1]] += f.Matches
		}
	}
	for path, matches := range counts {
		busiest = keepBusiest(busiest, Place{Path: path, Matches: matches})
	}
	return busiest
}

func keepBusiest(places []Place, p Place) []Place {
	i, _ := slices.BinarySearchFunc(places, p, func(a, b Place) int {
		if a.Matches != b.Matches {
			return b.Matches - a.Matches
		}
		return strings.Compare(a.Path, b.Path)
	})
	places = slices.Insert(places, i, p)
	return places[:min(len(places), maxPlaces)]
}

func (o *Overview) notes() []string {
	var notes []string
	if len(o.Definitions) > 0 {
		var places []string
		separator := ", "
		for _, d := range o.Definitions {
			place := fmt.Sprintf("%s:%d", tool.OneLine(d.Path), d.Line)
			if len(o.Definitions) <= fewDefinitions && !o.MoreDefinitions {
				place, separator = place+": "+d.Signature, "; "
			}
			places = append(places, place)
		}
		if o.MoreDefinitions {
			places = append(places, "and more")
		}
		notes = append(notes, o.Name+" is defined at "+strings.Join(places, separator))
	}
	if len(o.Files) > 0 {
		notes = append(notes, "Most matches are in "+joinPlaces(o.Files)+".")
	}
	if len(o.Folders) > 1 {
		notes = append(notes, "By folder: "+joinPlaces(o.Folders)+".")
	}
	return notes
}

func joinPlaces(places []Place) string {
	var parts []string
	for _, p := range places {
		part := fmt.Sprintf("%s (%d)", tool.OneLine(p.Path), p.Matches)
		if p.Ties > 0 {
			part = fmt.Sprintf("%s and %s (%d each)", tool.OneLine(p.Path), tool.Count(p.Ties, "other file"), p.Matches)
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", ")
}
