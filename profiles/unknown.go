package profiles

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/gkeform/gkeform/internal/diag"
	"github.com/gkeform/gkeform/internal/provider"
	"github.com/gkeform/gkeform/internal/yamltree"
)

// unknownKey reports a key that the struct lacks, with the likeliest thing meant.
func (r *report) unknownKey(e yamltree.Entry, t reflect.Type, parent string) {
	if len(r.problems) >= maxProblems {
		return
	}
	keys := keysOf(t)
	if t == reflect.TypeFor[Nodes]() {
		keys = slices.Compact(slices.Sorted(slices.Values(append(keys, keysOf(reflect.TypeFor[Pool]())...))))
	}
	if t == reflect.TypeFor[Profile]() {
		keys = append(keys, extendsKey, environmentsKey)
	}
	meant := diag.Closest(e.Key, keys)
	if usual := usualName(e.Key); slices.Contains(keys, usual) {
		meant = usual
	}
	home := findKey(reflect.TypeFor[Profile](), e.Key, "")
	if e.Key == extendsKey || e.Key == environmentsKey {
		home = "the top level"
	}
	var fix string
	switch {
	case strings.Contains(e.Key, ":"):
		fix = "put a space after the colon"
	case meant != "" && (home == "" || sameWord(meant, e.Key)):
		fix = fmt.Sprintf("did you mean %q?", meant)
		if !r.profile.Given(join(parent, meant)) {
			r.blame(join(parent, meant)) // so that it is not reported as missing too
		}
	case home != "":
		fix = "check the indentation: it belongs at " + home
	case isProviderArgument(t, e.Key):
		fix = "it is an argument of the provider: put it under extra"
	default:
		fix = "the keys here are " + diag.And(keys)
	}
	r.add(diag.New(e.Pos, invalid, fmt.Sprintf("the key %s is not known here", diag.Quote(e.Key)), fix))
}

// misspeltLayerKeys reports the unknown top-level keys, one of which may have been meant as environments or extends.
func misspeltLayerKeys(tree *yamltree.Node) Problems {
	r, t := newReport(&Profile{}), reflect.TypeFor[Profile]()
	for _, e := range tree.Entries {
		if typeOfKey(t, e.Key) == nil {
			r.unknownKey(e, t, "")
		}
	}
	return r.problems
}

// usualName translates what Terraform and gcloud call a key.
func usualName(key string) string {
	return map[string]string{
		"region": "location", "zone": "location", "node_pools": "pools", "node_locations": "zones", "subnetwork": "subnet",
		"disk_size": "disk_gb", "disk_size_gb": "disk_gb", "node_count": "size", "autoscaling": "size", "preemptible": "spot",
		"resource_labels": "labels", "cluster_name": "name", "maintenance": "upgrades", "release_channel": "channel",
		"env": environmentsKey, "envs": environmentsKey, "include": extendsKey, "base": extendsKey, "inherits": extendsKey,
	}[key]
}

// findKey returns the path of the shallowest key with this name, or "".
func findKey(t reflect.Type, key, path string) string {
	switch t.Kind() {
	case reflect.Pointer:
		return findKey(t.Elem(), key, path)
	case reflect.Map:
		return findKey(t.Elem(), key, path+".NAME")
	case reflect.Struct:
		if slices.Contains(keysOf(t), key) {
			if path == "" {
				return "the top level"
			}
			return join(path, key)
		}
		for _, f := range fieldsOf(t) {
			if found := findKey(t.Field(f.index).Type, key, f.path(path)); found != "" {
				return found
			}
		}
	default:
	}
	return ""
}

func isProviderArgument(t reflect.Type, key string) bool {
	resource := map[reflect.Type]string{reflect.TypeFor[Profile](): provider.Cluster, reflect.TypeFor[Pool](): provider.NodePool}[t]
	_, ok := provider.Lookup(resource + "." + key)
	return ok
}
