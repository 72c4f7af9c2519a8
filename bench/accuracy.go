package main

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"adze/internal/engine/structure"
)

// sampleSize is the most files of a project that go to an oracle.
const sampleSize = 400

// accuracySuite compares the functions, methods and types that adze finds with an oracle's. Each disagreement goes to standard error.
func accuracySuite(_ *bench, args []string) error {
	if len(args) == 0 {
		return errors.New("name at least one LANGUAGE=FOLDER")
	}
	fmt.Println("| Language | Project | Oracle | Files | Definitions | Recall | Precision | Sound files flagged |\n|---|---|---|--:|--:|--:|--:|--:|")
	for _, arg := range args {
		language, folder, _ := strings.Cut(arg, "=")
		all, err := sourceFiles(language, folder)
		if err != nil {
			return err
		}
		paths := all[:min(len(all), sampleSize)]
		oracle, verdicts, err := askOracle(language, paths)
		if err != nil {
			return err
		}
		var s score
		for _, path := range paths {
			if err := s.add(path, verdicts.of(path)); err != nil {
				return err
			}
		}
		flagged, err := countFlagged(all)
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %s | %s | %d | %d | %.2f%% | %.2f%% | %d of %d |\n", language, filepath.Base(folder), oracle,
			s.files, s.expected, percent(s.agreed, s.expected), percent(s.agreed, s.found), flagged, len(all))
	}
	return nil
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(whole) }

// sourceFiles returns a project's files in one language, in a shuffled order that is the same on every run.
func sourceFiles(language, folder string) ([]string, error) {
	var paths []string
	err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && (entry.Name() == "testdata" || entry.Name() == ".git") { // test data may be broken on purpose
			return filepath.SkipDir
		}
		if !entry.Type().IsRegular() || structure.ByName(path) == nil {
			return nil
		}
		src, err := os.ReadFile(path)
		if lang := structure.Detect(path, src); lang != nil && lang.Name == language {
			paths = append(paths, path)
		}
		return err
	})
	if err == nil && len(paths) == 0 {
		err = fmt.Errorf("%s has no files in %s", folder, language)
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(paths), func(i, j int) { paths[i], paths[j] = paths[j], paths[i] })
	return paths, err
}

func countFlagged(paths []string) (flagged int, err error) {
	for _, path := range paths {
		src, err := os.ReadFile(path)
		if err != nil {
			return 0, err
		}
		if fault := structure.Check(path, src); fault != nil {
			fmt.Fprintf(os.Stderr, "flagged %s:%d: %s\n", path, fault.Line, fault.Reason)
			flagged++
		}
	}
	return flagged, nil
}

type score struct{ files, expected, found, agreed int }

func (s *score) add(path string, v *verdict) error {
	if v.rejected {
		return nil
	}
	src, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var found []definition
	for _, symbol := range structure.Detect(path, src).Symbols(src) {
		unparsed := slices.ContainsFunc(v.unparsed, func(r [2]int) bool { return r[0] <= symbol.Line && symbol.Line <= r[1] })
		if !unparsed && (symbol.Kind == structure.Function || symbol.Kind == structure.Method || symbol.Kind == structure.Type) {
			found = append(found, definition{symbol.Name, symbol.Kind == structure.Type, symbol.Line, symbol.EndLine})
		}
	}
	expected := withoutRepeatedTags(v.definitions)
	s.files++
	s.expected += len(expected)
	s.found += len(found)
	for _, want := range expected {
		i := slices.IndexFunc(found, want.agreesWith)
		if i < 0 {
			fmt.Fprintf(os.Stderr, "missed %s:%d-%d: %s\n", path, want.Line, want.End, want.Name)
			continue
		}
		s.agreed++
		found = slices.Delete(found, i, i+1)
	}
	for _, extra := range found {
		fmt.Fprintf(os.Stderr, "extra %s:%d-%d: %s\n", path, extra.Line, extra.End, extra.Name)
	}
	return nil
}

// withoutRepeatedTags counts typedef struct a {…} a once.
func withoutRepeatedTags(all []definition) []definition {
	return slices.DeleteFunc(slices.Clone(all), func(d definition) bool {
		return d.End == 0 && slices.ContainsFunc(all, func(tag definition) bool { return tag.Name == d.Name && tag.End == d.Line })
	})
}

// agreesWith compares an oracle's definition with adze's. ctags gives a typedef no end line.
func (d definition) agreesWith(found definition) bool {
	return d.Type == found.Type && d.Line == found.Line && (d.End == found.End || d.End == 0) && bareName(d.Name) == bareName(found.Name)
}

// bareName removes what the oracles spell in their own ways: quotes, qualifiers, and the sign of an operator.
func bareName(name string) string {
	if strings.HasPrefix(name, "operator") {
		return "operator"
	}
	if i := strings.LastIndex(name, "::"); i >= 0 {
		name = name[i+2:]
	}
	return strings.Trim(name, "`'\"~")
}
