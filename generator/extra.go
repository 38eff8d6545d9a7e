package generator

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gkeform/gkeform/internal/provider"
	"github.com/gkeform/gkeform/internal/tf"
	"github.com/gkeform/gkeform/internal/yamltree"
	"github.com/gkeform/gkeform/profiles"
)

// withExtra merges the arguments under the profile's key into a resource. Only
// then can it tell whether each block has what the provider requires.
func (r *root) withExtra(resource tf.Item, resourceType, key string, extra profiles.Arguments) tf.Item {
	if len(extra) == 0 {
		return resource
	}
	merged := resource.Merge(arguments(resourceType, extra), func(path string) bool {
		a, _ := provider.Lookup(resourceType + "." + path)
		return a.Kind == provider.Blocks
	})
	merged.Walk(func(path string, names []string) {
		for _, a := range provider.Children(strings.TrimSuffix(resourceType+"."+path, ".")) {
			if a.Is(provider.Required) && !slices.Contains(names, a.Name) {
				r.problems = append(r.problems, r.ProblemAt(key+"."+path, "invalid-profile",
					fmt.Sprintf("the provider requires %s in %s", a.Name, path), "add "+a.Name+" to it"))
			}
		}
	})
	return merged
}

// arguments converts checked arguments of the block at schema, attributes first.
func arguments(schema string, given profiles.Arguments) []tf.Item {
	var attrs, blocks []tf.Item
	for _, name := range slices.Sorted(maps.Keys(given)) {
		a, _ := provider.Lookup(schema + "." + name)
		if !a.IsBlock() {
			attrs = append(attrs, tf.Expr(name, attribute(a.Kind, given[name])))
			continue
		}
		for _, item := range given[name].Items() {
			blocks = append(blocks, tf.Present(name, arguments(schema+"."+name, item.Map)...))
		}
	}
	return append(attrs, blocks...)
}

func attribute(kind provider.Kind, given profiles.Argument) tf.Value {
	switch kind {
	case provider.Bool:
		b, _ := yamltree.ParseBool(given.Text)
		return tf.Of(b)
	case provider.Number:
		n, _ := yamltree.ParseNumber(given.Text)
		return tf.Of(n)
	case provider.List, provider.Set:
		list := tf.List{}
		for _, item := range given.Items() {
			list = append(list, tf.String(item.Text))
		}
		return list
	case provider.Map:
		m := tf.Map{}
		for key, item := range given.Map {
			m[key] = tf.String(item.Text)
		}
		return m
	default:
		return tf.String(given.Text)
	}
}
