package e2e

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// Every start pays for what a linked package allocates in its init, mostly in page faults.
func TestStartUpAllocatesLittle(t *testing.T) {
	const (
		ownBudget   = 4 << 10   // bytes, for each package of adze
		usualBudget = 16 << 10  // for each other one
		totalBudget = 400 << 10 // for all of them
	)
	known := map[string]int{
		"golang.org/x/net/html":                      140 << 10,
		"github.com/google/jsonschema-go/jsonschema": 100 << 10, // for the MCP SDK
		"encoding/gob":                               36 << 10,  // likewise
	}
	s := newSite(t)
	s.env = append(s.env, "GODEBUG=inittrace=1")
	_, trace := s.adze(0, "--version")
	total := 0
	for _, line := range regexp.MustCompile(`(?m)^init (\S+) .* (\d+) bytes`).FindAllStringSubmatch(trace, -1) {
		name := line[1]
		if name == "adze/e2e" {
			continue
		}
		bytes, _ := strconv.Atoi(line[2])
		budget := cmp.Or(known[name], usualBudget)
		if strings.HasPrefix(name, "adze/") {
			budget = ownBudget
		}
		if bytes > budget {
			t.Errorf("%s allocates %d bytes at start-up; its budget is %d", name, bytes, budget)
		}
		total += bytes
	}
	if total == 0 || total > totalBudget {
		t.Errorf("start-up allocates %d bytes; its budget is %d", total, totalBudget)
	}
}
