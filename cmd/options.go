package cmd

import (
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

// A parser applies a command line to its options, in order, so that the last flag wins.
type parser struct {
	groups   []optionGroup
	common   *pflag.FlagSet // the flags of every command
	ignored  string         // short switches that change nothing
	operands []string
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

func (p *parser) parse(args []string) (err error) {
	for len(args) > 0 && err == nil {
		arg := args[0]
		switch args = args[1:]; {
		case arg == "--":
			p.operands, args = append(p.operands, args...), nil
		case strings.HasPrefix(arg, "--"):
			args, err = p.long(arg[2:], args)
		case len(arg) > 1 && arg[0] == '-':
			args, err = p.shorts(arg[1:], args)
		default:
			p.operands = append(p.operands, arg)
		}
	}
	return err
}

func (p *parser) long(arg string, rest []string) ([]string, error) {
	name, value, attached := strings.Cut(arg, "=")
	o := p.find(func(o *option) bool { return o.name == name || o.negation == name && name != "" })
	if o == nil {
		o = commonOption(p.common, name)
		if o == nil {
			return nil, unknownFlag(name, p.names())
		}
	}
	switch {
	case o.name == name && o.value != "":
		return apply(o, "--"+name, value, attached, rest)
	case attached:
		return nil, fmt.Errorf("--%s takes no value", name)
	case o.name == name:
		return rest, o.set("true")
	}
	o.undo()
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

func (p *parser) shorts(bundle string, rest []string) ([]string, error) {
	for bundle != "" {
		_, size := utf8.DecodeRuneInString(bundle)
		short := bundle[:size]
		bundle = bundle[size:]
		o := p.find(func(o *option) bool { return o.short == short })
		switch {
		case strings.Contains(p.ignored, short):
		case o == nil:
			return nil, fmt.Errorf("there is no flag -%s; put -e before a pattern that starts with a dash", short)
		case o.value != "":
			return apply(o, "-"+short, strings.TrimPrefix(bundle, "="), bundle != "", rest)
		default:
			if err := o.set("true"); err != nil {
				return nil, err
			}
		}
	}
	return rest, nil
}

// apply gives o its value, which is attached to it or else the next argument.
func apply(o *option, typed, value string, attached bool, rest []string) ([]string, error) {
	if !attached {
		if len(rest) == 0 {
			return nil, fmt.Errorf("%s needs a value", typed)
		}
		value, rest = rest[0], rest[1:]
	}
	if err := o.set(value); err != nil {
		return nil, fmt.Errorf("%s: %w", typed, err)
	}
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
