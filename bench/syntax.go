package main

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"adze/internal/engine/structure"
)

// syntaxSuite makes faulty edits at random, and counts how many of those that the language's own parser rejects adze catches.
func syntaxSuite(b *bench, args []string) error {
	if len(args) == 0 {
		return errors.New("name at least one go=FOLDER or python=FOLDER")
	}
	fmt.Println("| Language | Project | Broken edits | Caught | Harmless edits | Flagged |\n|---|---|--:|--:|--:|--:|")
	for _, arg := range args {
		language, folder, _ := strings.Cut(arg, "=")
		paths, err := sourceFiles(language, folder)
		if err != nil {
			return err
		}
		edited, flagged, err := b.seedEdits(paths[:min(len(paths), sampleSize)])
		if err != nil {
			return err
		}
		_, verdicts, err := askOracle(language, edited)
		if err != nil {
			return err
		}
		var broken, caught, harmless, falseAlarms int
		for i, path := range edited {
			if verdicts.of(path).rejected {
				broken++
				caught += flagged[i]
			} else {
				harmless++
				falseAlarms += flagged[i]
			}
		}
		fmt.Printf("| %s | %s | %d | %.1f%% | %d | %d |\n", language, filepath.Base(folder), broken, percent(caught, broken), harmless, falseAlarms)
	}
	return nil
}

// seedEdits writes edited copies of the files. It returns their paths, and for each 1 if adze flags it and 0 if not.
func (b *bench) seedEdits(paths []string) (edited []string, flagged []int, err error) {
	const editsPerFile = 4
	random := rand.New(rand.NewPCG(2, 2))
	for _, path := range paths {
		src, err := os.ReadFile(path)
		if err != nil {
			return nil, nil, err
		}
		if len(src) == 0 || structure.Check(path, src) != nil {
			continue
		}
		for range editsPerFile {
			after := carelessEdit(src, random)
			name := filepath.Join(b.scratch, fmt.Sprint(len(edited), filepath.Ext(path)))
			if err := os.WriteFile(name, after, 0o600); err != nil {
				return nil, nil, err
			}
			edited, flagged = append(edited, name), append(flagged, 0)
			if structure.Check(path, after) != nil {
				flagged[len(flagged)-1] = 1
			}
		}
	}
	return edited, flagged, nil
}

// carelessEdit makes one of the mistakes that come of replacing the wrong stretch of text.
func carelessEdit(src []byte, random *rand.Rand) []byte {
	lines := slices.Collect(bytes.Lines(src))
	i := random.IntN(len(lines))
	line := lines[i]
	switch random.IntN(6) {
	case 0: // lose a few lines
		lines = slices.Delete(lines, i, min(len(lines), i+1+random.IntN(3)))
	case 1: // repeat a line
		lines = slices.Insert(lines, i, line)
	case 2: // lose the end of a line
		lines[i] = slices.Concat(line[:random.IntN(len(line))], []byte("\n"))
	case 3: // lose a bracket, a quote or a separator
		if at := bytes.LastIndexAny(line[:1+random.IntN(len(line))], `()[]{}"':,`); at >= 0 {
			lines[i] = slices.Concat(line[:at], line[at+1:])
		}
	case 4: // indent wrongly
		lines[i] = slices.Concat(bytes.Repeat([]byte(" "), 2*random.IntN(8)), bytes.TrimLeft(line, " \t"))
	case 5: // join two lines
		lines[i] = bytes.TrimSuffix(line, []byte("\n"))
	}
	return bytes.Join(lines, nil)
}
