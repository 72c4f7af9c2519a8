package host

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// A document is a JSON object that may hold comments and trailing commas. A change leaves all other bytes as they are.
//
// A container that a change creates has each item on a line of its own, and one that was there empty gets its items on the
// line that it is on. By that, a removal can tell which of the containers that it empties are to go as well.
type document struct {
	created map[hujson.ValueTrimmed]bool // the containers that are new
	emptied bool                         // the top one is to go

	root   hujson.Value
	indent string // of one level
	err    error  // of the first change that could not be made
}

// A keys is the path from the top of a document to a value.
type keys []string

func parseJSON(text []byte) (*document, error) {
	isNew := len(bytes.TrimSpace(text)) == 0
	if isNew {
		text = []byte("{}\n")
	}
	ended := bytes.HasSuffix(text, []byte("\n"))
	root, err := hujson.Parse(append(slices.Clip(text), '\n')) // a last comment needs its newline
	if err != nil {
		return nil, fmt.Errorf("it is not valid JSON (%s)", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if ended || !bytes.Contains(root.AfterExtra, []byte("//")) {
		root.AfterExtra = root.AfterExtra[:len(root.AfterExtra)-1]
	}
	top, ok := root.Value.(*hujson.Object)
	if !ok {
		return nil, errors.New("it is not a JSON object")
	}
	d := &document{root: root, indent: "  ", created: map[hujson.ValueTrimmed]bool{top: isNew}}
	if len(top.Members) > 0 {
		before := top.Members[0].Name.BeforeExtra
		if indent := before[bytes.LastIndexByte(before, '\n')+1:]; len(indent) > 0 && len(bytes.TrimSpace(indent)) == 0 {
			d.indent = string(indent)
		}
	}
	return d, nil
}

// editJSON returns the Edit that makes these changes to a file.
func editJSON(path string, change func(*document)) Edit {
	return Edit{Path: path, Apply: func(text []byte) ([]byte, error) {
		d, err := parseJSON(text)
		if err != nil {
			return nil, err
		}
		before := d.root.Pack()
		change(d)
		switch after := d.root.Pack(); {
		case bytes.Equal(after, before):
			return text, d.err
		case d.emptied && string(bytes.TrimSpace(after)) == "{}":
			return nil, d.err
		default:
			return after, d.err
		}
	}}
}

func nameOf(m hujson.ObjectMember) string { return m.Name.Value.(hujson.Literal).String() }

// memberIndex returns the place of the last member of that name, which is the one that counts, or -1.
func memberIndex(o *hujson.Object, name string) int {
	for i, m := range slices.Backward(o.Members) {
		if nameOf(m) == name {
			return i
		}
	}
	return -1
}

// find returns the value at a path, or nil.
func (d *document) find(path keys) *hujson.Value {
	v := &d.root
	for _, name := range path {
		o, ok := v.Value.(*hujson.Object)
		if !ok || memberIndex(o, name) < 0 {
			return nil
		}
		v = &o.Members[memberIndex(o, name)].Value
	}
	return v
}

// as returns the value at a path if it is of the kind T.
func as[T hujson.ValueTrimmed](d *document, path keys) (value T, ok bool) {
	if v := d.find(path); v != nil {
		value, ok = v.Value.(T)
	}
	return value, ok
}

// names returns those of an object's members, in their order.
func (d *document) names(path keys) []string {
	var names []string
	if o, ok := as[*hujson.Object](d, path); ok {
		for _, m := range o.Members {
			names = append(names, nameOf(m))
		}
	}
	return names
}

// text returns a string, a number or a boolean as text, or "".
func (d *document) text(path keys) string {
	literal, _ := as[hujson.Literal](d, path)
	return literal.String()
}

// texts returns the items of an array as text.
func (d *document) texts(path keys) []string {
	var items []string
	if array, ok := as[*hujson.Array](d, path); ok {
		for _, item := range array.Elements {
			literal, _ := item.Value.(hujson.Literal)
			items = append(items, literal.String())
		}
	}
	return items
}

// setText sets a string.
func (d *document) setText(path keys, text string) { d.slot(path).Value = hujson.String(text) }

// setTexts sets an array of strings, on one line.
func (d *document) setTexts(path keys, items []string) {
	if slices.Equal(d.texts(path), items) {
		return
	}
	array := new(hujson.Array)
	for i, item := range items {
		array.Elements = append(array.Elements, hujson.Value{BeforeExtra: hujson.Extra(" ")[:min(i, 1)], Value: hujson.String(item)})
	}
	d.slot(path).Value = array
}

// slot returns the value at a path. It adds what is missing, as empty objects, each after the members that are there.
func (d *document) slot(path keys) *hujson.Value {
	v := &d.root
	for depth, name := range path {
		o, ok := v.Value.(*hujson.Object)
		if !ok {
			d.fail(path[:depth], "an object")
			return new(hujson.Value)
		}
		if memberIndex(o, name) < 0 {
			member := hujson.ObjectMember{
				Name:  hujson.Value{BeforeExtra: d.spaceBefore(o, &o.AfterExtra, depth), Value: hujson.String(name)},
				Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: d.create(new(hujson.Object))},
			}
			if n := len(o.Members); n > 0 && o.Members[n-1].Value.AfterExtra != nil {
				member.Value.AfterExtra = hujson.Extra{} // the trailing comma stays
			}
			o.Members = append(o.Members, member)
		}
		v = &o.Members[memberIndex(o, name)].Value
	}
	return v
}

func (d *document) fail(path keys, want string) {
	d.err = cmp.Or(d.err, fmt.Errorf("its %s is not %s", strings.Join(path, "."), want))
}

func (d *document) create(container hujson.ValueTrimmed) hujson.ValueTrimmed {
	d.created[container] = true
	return container
}

// lastItem reports whether a container has an item, and whether the last one starts a line.
func lastItem(container hujson.ValueTrimmed) (exists, startsLine bool) {
	var last *hujson.Value
	if o, ok := container.(*hujson.Object); ok && len(o.Members) > 0 {
		last = &o.Members[len(o.Members)-1].Name
	} else if array, ok := container.(*hujson.Array); ok && len(array.Elements) > 0 {
		last = &array.Elements[len(array.Elements)-1]
	}
	return last != nil, last != nil && bytes.Contains(last.BeforeExtra, []byte("\n"))
}

// spaceBefore returns what stands before a new last item of a container at this depth. If that starts a line, the
// comments before the closing bracket move there, so that they stay beside the item that they follow.
func (d *document) spaceBefore(container hujson.ValueTrimmed, closing *hujson.Extra, depth int) hujson.Extra {
	margin := "\n" + strings.Repeat(d.indent, depth)
	switch exists, startsLine := lastItem(container); {
	case !exists && d.created[container]:
		*closing = hujson.Extra(margin)
	case !exists:
		return nil
	case !startsLine:
		return hujson.Extra(" ")
	}
	comments := bytes.TrimRight(*closing, " \t\n")
	*closing = (*closing)[len(comments):]
	return slices.Concat(comments, []byte(margin+d.indent))
}

// include adds to an array the strings that it lacks.
func (d *document) include(path keys, items ...string) {
	if d.find(path) == nil {
		d.slot(path).Value = d.create(new(hujson.Array))
	}
	array, ok := as[*hujson.Array](d, path)
	if !ok {
		d.fail(path, "an array")
		return
	}
	for _, item := range items {
		if slices.Contains(d.texts(path), item) {
			continue
		}
		element := hujson.Value{BeforeExtra: d.spaceBefore(array, &array.AfterExtra, len(path)), Value: hujson.String(item)}
		if n := len(array.Elements); n > 0 && array.Elements[n-1].AfterExtra != nil {
			element.AfterExtra = hujson.Extra{}
		}
		array.Elements = append(array.Elements, element)
	}
}

// remove takes the unwanted members or strings out of the container at path, and then each created container that this leaves empty.
func (d *document) remove(path keys, unwanted func(string) bool) {
	container, _ := as[hujson.ValueTrimmed](d, path)
	_, wasCreated := lastItem(container)
	var left int
	var closing *hujson.Extra
	if o, ok := as[*hujson.Object](d, path); ok && slices.ContainsFunc(d.names(path), unwanted) {
		o.Members = removeItems(o.Members, d.names(path), unwanted, &o.AfterExtra, func(m *hujson.ObjectMember) (before, after *hujson.Extra) {
			return &m.Name.BeforeExtra, &m.Value.AfterExtra
		})
		left, closing = len(o.Members), &o.AfterExtra
	} else if array, ok := as[*hujson.Array](d, path); ok && slices.ContainsFunc(d.texts(path), unwanted) {
		array.Elements = removeItems(array.Elements, d.texts(path), unwanted, &array.AfterExtra, func(v *hujson.Value) (before, after *hujson.Extra) {
			return &v.BeforeExtra, &v.AfterExtra
		})
		left, closing = len(array.Elements), &array.AfterExtra
	}
	if closing == nil || left > 0 || !wasCreated || len(bytes.TrimSpace(*closing)) > 0 {
		return
	}
	*closing = nil
	if last := len(path) - 1; last >= 0 {
		d.remove(path[:last], is(path[last]))
	} else {
		d.emptied = true
	}
}

// checkOwnEntry fails if the entry at path has options that setup did not write. arguments names the member that holds them.
func (d *document) checkOwnEntry(path keys, arguments string) {
	if !isReplaceable(d.texts(slices.Concat(path, keys{arguments}))) {
		d.err = cmp.Or(d.err, errForeignEntry)
	}
}

// removeItems keeps the comments that stood before each item that goes: they may be about the one before it.
func removeItems[T any](items []T, names []string, unwanted func(string) bool, closing *hujson.Extra, extras func(*T) (before, after *hujson.Extra)) []T {
	for i := len(items) - 1; i >= 0; i-- {
		if !unwanted(names[i]) {
			continue
		}
		before, after := extras(&items[i])
		next := closing
		if i+1 < len(items) {
			next, _ = extras(&items[i+1])
		} else if i > 0 { // the one before is now the last, and has a trailing comma if this one had
			_, earlier := extras(&items[i-1])
			if *after == nil {
				*closing, *earlier = slices.Concat(*earlier, *closing), nil
			} else {
				*earlier = append(hujson.Extra{}, *earlier...)
			}
		}
		if comments := bytes.TrimRight(*before, " \t\n"); len(comments) > 0 {
			if !bytes.HasPrefix(*next, []byte("\n")) {
				comments = append(slices.Clip(comments), '\n')
			}
			*next = slices.Concat(comments, *next)
		}
		items = slices.Delete(items, i, i+1)
	}
	return items
}

func is(name string) func(string) bool { return func(other string) bool { return other == name } }

func startsWith(prefix string) func(string) bool {
	return func(name string) bool { return strings.HasPrefix(name, prefix) }
}

func prefixed(prefix string, names []string) []string {
	all := make([]string, len(names))
	for i, name := range names {
		all[i] = prefix + name
	}
	return all
}
