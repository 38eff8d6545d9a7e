package lab

import (
	"reflect"

	"github.com/gkeform/gkeform/profiles"
)

// EachKey calls visit for each key of a profile. The pattern has * for a map's keys. For
// a value that is there, path is the real one; it is "" below anything that is absent.
func EachKey(p *profiles.Profile, visit func(pattern, path string)) {
	fields(reflect.TypeOf(p), reflect.ValueOf(p), "", "", visit)
}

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
