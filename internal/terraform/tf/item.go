// Package tf describes HCL as immutable values, nested like the output, and
// prints them with hclwrite.
package tf

import (
	"slices"
	"strings"
)

// Item is an attribute, a block, or a group of items. The nil Item writes nothing.
type Item = *item

type kind int

const (
	attribute kind = iota
	block
	group
	gap
	comment
	slot
)

type item struct {
	kind     kind
	name     string
	labels   []string
	value    Value
	children []Item
	comments []string
	origin   string // see From
	aside    bool   // see Aside
}

// Attr is an attribute that is always written, false and 0 too.
func Attr[T Literal](name string, value T) Item { return Expr(name, Of(value)) }

// Opt is an attribute that is left out when value is nil.
func Opt[T Literal](name string, value *T) Item {
	if value == nil {
		return nil
	}
	return Attr(name, *value)
}

// Text is an attribute that is left out when value is empty.
func Text(name, value string) Item { return If(value != "", Attr(name, value)) }

// Flag is an attribute that is true or absent.
func Flag(name string, on bool) Item { return If(on, Attr(name, true)) }

// Expr is an attribute that is always written, unless value is nil.
func Expr(name string, value Value) Item {
	if value == nil {
		return nil
	}
	return &item{kind: attribute, name: name, value: value}
}

// Some is an attribute that is left out when its list or map is empty.
func Some[T interface {
	Value
	List | Map
}](name string, value T) Item {
	return If(len(value) > 0, Expr(name, value))
}

// Block is a block that vanishes when it is empty.
func Block(name string, children ...Item) Item {
	b := Present(name, children...)
	return If(!b.empty(), b)
}

// empty reports whether a block holds nothing but gaps and comments.
func (i Item) empty() bool {
	return !slices.ContainsFunc(i.children, func(c Item) bool { return c.kind != gap && c.kind != comment })
}

// Present is a block that is written even when it is empty.
func Present(name string, children ...Item) Item {
	return &item{kind: block, name: name, children: flatten(nil, children)}
}

// Labelled is a block with labels, such as output "name".
func Labelled(name string, labels []string, children ...Item) Item {
	b := Present(name, children...)
	b.labels = labels
	return b
}

// Resource is the resource or data block that address names.
func Resource(address Ref, children ...Item) Item {
	if rest, ok := strings.CutPrefix(string(address), "data."); ok {
		return Labelled("data", strings.Split(rest, "."), children...)
	}
	return Labelled("resource", strings.Split(string(address), "."), children...)
}

// Group splices items into the enclosing block.
func Group(items ...Item) Item { return &item{kind: group, children: items} }

// If returns the items when the condition holds.
func If(condition bool, items ...Item) Item {
	switch {
	case !condition:
		return nil
	case len(items) == 1:
		return items[0]
	}
	return Group(items...)
}

// Gap is a blank line between attributes.
func Gap() Item { return &item{kind: gap} }

// Comment is a comment that belongs to no item.
func Comment(text string) Item { return &item{kind: comment, comments: []string{text}} }

// Note returns the attribute or block with a comment above it.
func (i Item) Note(text string) Item {
	if i == nil {
		return nil
	}
	out := *i
	out.comments = append(slices.Clone(i.comments), text)
	return &out
}

// Closing returns the block with comments as its last lines.
func (i Item) Closing(comments ...string) Item {
	if len(comments) == 0 {
		return i
	}
	return i.With(Gap(), &item{kind: comment, comments: comments})
}

// Avoids notes the pitfall that the item is there to avoid.
func (i Item) Avoids(id, reason string) Item { return i.Note(reason + " (" + id + ")") }

// Annotate returns the items with a comment above each resource for each of its notes, which are by address.
func Annotate(items Item, notes map[string][]string) Item {
	out := flatten(nil, []Item{items})
	for at, i := range out {
		if own := notes[strings.Join(i.labels, ".")]; i.name == "resource" && len(own) > 0 {
			noted := *i
			noted.comments = slices.Concat(own, i.comments) // some comments must stay right above the block
			out[at] = &noted
		}
	}
	return Group(out...)
}

func flatten(out, items []Item) []Item {
	for _, i := range items {
		switch {
		case i == nil:
		case i.kind == group:
			out = flatten(out, i.children)
		default:
			out = append(out, i)
		}
	}
	return out
}
