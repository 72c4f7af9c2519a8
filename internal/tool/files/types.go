package files

import (
	"slices"
	"strings"

	"adze/walker"
)

// ChooseType is --type, which beats each --type-not before it.
func (s *Selection) ChooseType(name string) {
	s.Type, s.TypeNot = slices.Concat(s.Type, negated(s.TypeNot), []string{name}), nil
}

// ClearType is --type-clear, which beats each --type-add before it.
func (s *Selection) ClearType(name string) {
	if s.TypeAdd == nil {
		s.TypeClear = append(s.TypeClear, name)
	} else {
		s.TypeAdd = append(s.TypeAdd, "!"+name)
	}
}

func negated(names []string) (marked []string) {
	for _, name := range names {
		marked = append(marked, "!"+name)
	}
	return marked
}

// TypeTable returns the file types, unless the flags choose one that is not among them.
func (s *Selection) TypeTable() (walker.TypeTable, error) {
	if _, err := s.types(); err != nil {
		return nil, err
	}
	return s.typeTable()
}

// typeTable returns the file types, with those that the flags add or clear.
func (s *Selection) typeTable() (walker.TypeTable, error) {
	table := walker.BuiltinTypes()
	for _, change := range slices.Concat(negated(s.TypeClear), s.TypeAdd) {
		if name, clears := strings.CutPrefix(change, "!"); clears {
			delete(table, name)
		} else if err := table.Add(change); err != nil {
			return nil, err
		}
	}
	return table, nil
}

func (s *Selection) types() (*walker.Types, error) {
	if len(s.Type)+len(s.TypeNot)+len(s.TypeAdd) == 0 {
		return nil, nil
	}
	table, err := s.typeTable()
	if err != nil {
		return nil, err
	}
	types := new(walker.Types)
	for _, choice := range slices.Concat(s.Type, negated(s.TypeNot)) {
		name, unwanted := strings.CutPrefix(choice, "!")
		if err := types.Choose(table, name, unwanted); err != nil {
			return nil, err
		}
	}
	return types, nil
}
