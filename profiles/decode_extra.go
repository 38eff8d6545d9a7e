package profiles

import (
	"strings"

	"github.com/gkeform/gkeform/internal/keys"
	"github.com/gkeform/gkeform/internal/terraform/provider"
	"github.com/gkeform/gkeform/internal/text/yamltree"
)

// decodeArgument reads the resource, block or attribute at schema, or an item of it.
func (r *report) decodeArgument(n *yamltree.Node, path, schema string) Argument {
	var a Argument
	kind := valueKind(schema)
	switch {
	case kind != "" && isReference(n):
		a.Text = r.decodeReference(n, path, keys.Key{Ref: "Value of " + strings.TrimSuffix(schema, anyItem)}, kind)
	case n.Kind == yamltree.List:
		a.List = []Argument{}
		for _, e := range items(n) {
			a.List = append(a.List, r.decodeArgument(e.Value, r.enter(path, e), inside(schema, "")))
		}
	case n.Kind == yamltree.Map:
		a.Map = Arguments{}
		for _, e := range n.Entries {
			if whole := collectionKind(schema); whole != "" && isWholeEntry(e) {
				a.Map[e.Key] = Argument{Text: r.decodeWhole(e, path, "Value of "+schema, whole)}
			} else if e.Value.Kind != yamltree.Null {
				a.Map[e.Key] = r.decodeArgument(e.Value, r.enter(path, e), inside(schema, e.Key))
			}
		}
	case n.Kind == yamltree.Null:
		r.cannotWrite(path, "this list item is empty", "give it a value or remove it")
	default:
		a.Text = n.Text
	}
	return a
}

// anyItem ends the schema path of an item of a list or a map.
const anyItem = "[]"

// inside returns the schema path of an entry, or for the name "" of a list's item.
func inside(schema, name string) string {
	if a, known := provider.Lookup(schema); known && !a.IsBlock() {
		return schema + anyItem
	}
	return strings.TrimSuffix(schema+"."+name, ".")
}

// valueKind returns the type of the single value at schema, or "" if it is not one.
func valueKind(schema string) provider.Kind {
	if strings.HasSuffix(schema, anyItem) {
		return provider.String
	}
	if a, _ := provider.Lookup(schema); a.Kind == provider.String || a.Kind == provider.Number || a.Kind == provider.Bool {
		return a.Kind
	}
	return ""
}

// collectionKind returns provider.Map for the map at schema, provider.List for a list or a set, and otherwise "".
func collectionKind(schema string) provider.Kind {
	switch a, _ := provider.Lookup(schema); a.Kind {
	case provider.Map:
		return provider.Map
	case provider.List, provider.Set:
		return provider.List
	default:
		return ""
	}
}
