package golden

import (
	"reflect"
	"strings"
	"testing"

	"github.com/gkeform/gkeform/profiles"
)

// fields calls visit for each key of a type. The pattern has * for a map's keys. For a
// value that is there, path is the real one; it is "" below anything that is absent.
func fields(typ reflect.Type, v reflect.Value, pattern, path string, visit func(pattern, path string)) {
	switch typ.Kind() {
	case reflect.Pointer:
		fields(typ.Elem(), reflect.Indirect(v), pattern, path, visit)
	case reflect.Map:
		if typ.Elem().Kind() != reflect.Struct {
			return
		}
		fields(typ.Elem(), reflect.Value{}, pattern+"*.", "", visit)
		if v.IsValid() {
			for key, entry := range v.Seq2() {
				fields(typ.Elem(), entry, pattern+"*.", path+key.String()+".", visit)
			}
		}
	case reflect.Struct:
		for i := range typ.NumField() {
			key := typ.Field(i).Tag.Get("yaml")
			if key == "" || key == "-" {
				continue
			}
			child, at := reflect.Value{}, ""
			if v.IsValid() {
				child, at = v.Field(i), path+key
			}
			visit(pattern+key, at)
			fields(typ.Field(i).Type, child, pattern+key+".", at+".", visit)
		}
	}
}

func TestEveryKeyIsInAGolden(t *testing.T) {
	set := map[string]bool{}
	mark := func(key string, given bool) { set[key] = set[key] || given }
	for name, text := range goldens(t) {
		top := load(t, name)
		mark("extends", strings.Contains(string(text), "\nextends:"))
		mark("environments", len(top.Environments) > 0)
		for _, p := range clusters(top) {
			fields(reflect.TypeFor[*profiles.Profile](), reflect.ValueOf(p), "", "", func(pattern, path string) { mark(pattern, path != "" && p.Given(path)) })
		}
	}
	for key, given := range set {
		if !given {
			t.Errorf("no golden sets %s", key)
		}
	}
}
