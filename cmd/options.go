package cmd

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/spf13/pflag"
)

// The commands that take ripgrep's flags parse them here. pflag would drop an argument that
// starts with "-test.", and take longer to register them all than a small search takes.

// An option is a flag, with what it does.
type option struct {
	name  string
	short string
	value string // the name of its value in the help; empty for a switch
	help  string
	action
	negation string // the flag that undoes it
}

type action struct {
	set  func(value string) error
	undo func()
}

// An optionGroup has a heading in the help.
type optionGroup struct {
	title   string
	options []option
}

// A parser splits arguments into flags and operands.
type parser struct {
	groups  []optionGroup
	common  *pflag.FlagSet // the flags of every command
	ignored string         // short switches that change nothing
}

// A commandLine is arguments that have been split, and have not taken effect yet.
type commandLine struct {
	own, common []flagUse
	operands    []string
	termFirst   bool  // an --and or a --not stands before the operands
	err         error // the first argument that could not be understood
}

// A flagUse is one occurrence of a flag.
type flagUse struct {
	*option
	typed, given string // the flag as it was spelled, and its value
	negated      bool
}

func (u flagUse) equal(other flagUse) bool { return u.typed == other.typed && u.given == other.given }

// applyAll applies flags in order, so that the last one wins.
func applyAll(uses []flagUse) error {
	for _, u := range uses {
		if u.negated {
			u.undo()
		} else if err := u.set(u.given); err != nil {
			return fmt.Errorf("%s: %w", u.typed, err)
		}
	}
	return nil
}

// applyOwn applies the flags that are not common to all commands.
func (l *commandLine) applyOwn() error { return cmp.Or(l.err, applyAll(l.own)) }

// has reports whether the switch name is on at the end of the line.
func (l *commandLine) has(name string) (on bool) {
	for _, u := range l.own {
		if u.name == name {
			on = !u.negated
		}
	}
	return on
}

func (l *commandLine) append(later commandLine) {
	l.own, l.common = append(l.own, later.own...), append(l.common, later.common...)
	l.operands, l.err = append(l.operands, later.operands...), cmp.Or(l.err, later.err)
	l.termFirst = later.termFirst
}

func (p *parser) find(match func(*option) bool) *option {
	for _, group := range p.groups {
		for i := range group.options {
			if o := &group.options[i]; match(o) {
				return o
			}
		}
	}
	return nil
}

// parse applies all flags of args, and returns the operands.
func (p *parser) parse(args []string) ([]string, error) {
	line := p.split(args)
	return line.operands, cmp.Or(applyAll(line.common), line.applyOwn())
}

// split goes on past a mistake, since a later --style may show that it is none.
func (p *parser) split(args []string) (line commandLine) {
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		var err error
		switch {
		case arg == "--":
			line.operands, args = append(line.operands, args...), nil
		case strings.HasPrefix(arg, "--"):
			args, err = p.long(&line, arg, args)
		case len(arg) > 1 && arg[0] == '-':
			args, err = p.shorts(&line, arg[1:], args)
		default:
			line.operands = append(line.operands, arg)
		}
		line.err = cmp.Or(line.err, err)
	}
	return line
}

// long adds a long flag to line, and returns the arguments that are left.
func (p *parser) long(line *commandLine, arg string, rest []string) ([]string, error) {
	typed, value, attached := strings.Cut(arg, "=")
	name, uses := typed[len("--"):], &line.own
	o := p.find(func(o *option) bool { return o.name == name || o.negation == name && name != "" })
	if o == nil {
		o, uses = commonOption(p.common, name), &line.common
	}
	line.termFirst = line.termFirst || (name == "and" || name == "not") && len(line.operands) == 0
	switch {
	case o == nil:
		return rest, unknownFlag(name, p.names())
	case name == "and" && !attached && len(rest) > 0 && rest[0] == "--not": // as git grep spells it
		return rest, nil
	case (name == "and" || name == "not") && !attached && len(rest) > 1 && rest[0] == "-e": // likewise
		return addValued(uses, flagUse{option: o, typed: typed}, false, rest[1:])
	case o.name == name && o.value != "":
		return addValued(uses, flagUse{option: o, typed: typed, given: value}, attached, rest)
	case attached:
		return rest, fmt.Errorf("%s takes no value", typed)
	}
	*uses = append(*uses, flagUse{o, typed, "true", o.name != name})
	return rest, nil
}

func commonOption(flags *pflag.FlagSet, name string) *option {
	f := flags.Lookup(name)
	if f == nil {
		return nil
	}
	o := &option{name: name, action: action{set: f.Value.Set}}
	if f.NoOptDefVal == "" {
		o.value = "VALUE"
	}
	return o
}

// shorts adds a bundle of short flags to line, and returns the arguments that are left.
func (p *parser) shorts(line *commandLine, bundle string, rest []string) ([]string, error) {
	for bundle != "" {
		_, size := utf8.DecodeRuneInString(bundle)
		short := bundle[:size]
		bundle = bundle[size:]
		o := p.find(func(o *option) bool { return o.short == short })
		switch {
		case strings.Contains(p.ignored, short):
		case o == nil:
			return rest, fmt.Errorf("there is no flag -%s; put -e before a pattern that starts with a dash", short)
		case o.value != "":
			return addValued(&line.own, flagUse{option: o, typed: "-" + short, given: strings.TrimPrefix(bundle, "=")}, bundle != "", rest)
		default:
			line.own = append(line.own, flagUse{option: o, typed: "-" + short, given: "true"})
		}
	}
	return rest, nil
}

// addValued adds a flag with its value, which is attached to it or else the next argument.
func addValued(uses *[]flagUse, u flagUse, attached bool, rest []string) ([]string, error) {
	if !attached {
		if len(rest) == 0 {
			return nil, fmt.Errorf("%s needs a value", u.typed)
		}
		u.given, rest = rest[0], rest[1:]
	}
	*uses = append(*uses, u)
	return rest, nil
}

func (p *parser) names() []string {
	var names []string
	p.find(func(o *option) bool { names = append(names, o.name, o.negation); return false })
	p.common.VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
	return names
}

func does(do func()) action { return action{set: func(string) error { do(); return nil }} }

func switches(do func(on bool)) action {
	a := does(func() { do(true) })
	a.undo = func() { do(false) }
	return a
}

func onOff(b *bool) action { return switches(func(on bool) { *b = on }) }

// chosen is onOff for a flag whose absence means something else again.
func chosen(b **bool) action { return switches(func(on bool) { *b = &on }) }

func takes(do func(value string)) action {
	return action{set: func(value string) error { do(value); return nil }, undo: func() { do("") }}
}

func text(s *string) action { return takes(func(value string) { *s = value }) }

func listed[S ~[]string](list *S) action {
	return takes(func(value string) { *list = append(*list, value) })
}

func oneOf(choices []string, do func(value string)) action {
	return action{set: func(value string) error {
		if !slices.Contains(choices, value) {
			return fmt.Errorf("%q is not one of %s", value, strings.Join(choices, ", "))
		}
		do(value)
		return nil
	}}
}

// counts takes a number that is not negative. One too big to matter is cut down.
func counts(do func(int)) action {
	return action{set: func(value string) error {
		n, err := strconv.ParseUint(strings.TrimPrefix(value, "+"), 10, 64)
		if err != nil {
			return fmt.Errorf("%q is not a whole number from 0 up", value)
		}
		do(int(min(n, math.MaxInt/4)))
		return nil
	}}
}

func number(n *int) action { return counts(func(value int) { *n = value }) }

// sized takes a number of bytes, with K, M or G behind it or not.
func sized(do func(int64)) action {
	return action{set: func(value string) error {
		digits, shift := value, 0
		if i := strings.IndexAny(value, "KMG"); i >= 0 && i == len(value)-1 {
			digits, shift = value[:i], 10*(strings.IndexByte("KMG", value[i])+1)
		}
		n, err := strconv.ParseUint(digits, 10, 64-shift)
		if err != nil {
			return errors.New(strconv.Quote(value) + " is not a size; write bytes, or a form such as 50K, 2M or 1G")
		}
		do(int64(min(n<<shift, math.MaxInt64)))
		return nil
	}}
}

// escaped takes text in which \t, \n, \r, \0, \\ and \xFF stand for bytes.
func escaped(do func(string)) action {
	return takes(func(value string) {
		var out []byte
		for i := 0; i < len(value); i++ {
			c := value[i]
			if rest := value[i+1:]; c == '\\' && rest != "" {
				if at := strings.IndexByte(`tnr0\`, rest[0]); at >= 0 {
					c, i = "\t\n\r\x00\\"[at], i+1
				} else if n, err := strconv.ParseUint(rest[1:min(len(rest), 3)], 16, 8); err == nil && rest[0] == 'x' && len(rest) >= 3 {
					c, i = byte(n), i+3
				}
			}
			out = append(out, c)
		}
		do(string(out))
	})
}
