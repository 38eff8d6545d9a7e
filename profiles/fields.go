package profiles

import (
	"reflect"
	"strings"
	"sync"
)

// field is what a struct field's tags say about its key. For lists and maps,
// enum and format apply to each item.
type field struct {
	index     int
	key       string
	fallback  string   // default: the value of an absent key
	required  string   // an example value, for the message
	enum      []string // the allowed words
	format    string   // see formatProblem
	keys      string   // the format of a map's keys
	min, max  string
	only      Mode // the one mode that can honour the key
	shorthand bool // a single value in place of the map sets this field
}

var fieldCache sync.Map // reflect.Type to []field

func fieldsOf(t reflect.Type) []field {
	if cached, ok := fieldCache.Load(t); ok {
		return cached.([]field)
	}
	var fields []field
	for i := range t.NumField() {
		tag := t.Field(i).Tag
		if tag == "" {
			continue
		}
		f := field{
			index: i, key: tag.Get("yaml"), fallback: tag.Get("default"), required: tag.Get("required"),
			format: tag.Get("format"), keys: tag.Get("keys"), min: tag.Get("min"), max: tag.Get("max"),
			only: Mode(tag.Get("only")), shorthand: tag.Get("shorthand") != "",
		}
		if words := tag.Get("enum"); words != "" {
			f.enum = strings.Split(words, ",")
		}
		fields = append(fields, f)
	}
	fieldCache.Store(t, fields)
	return fields
}

// keysOf lists the keys that a struct accepts.
func keysOf(t reflect.Type) []string {
	var keys []string
	for _, f := range fieldsOf(t) {
		if f.key != "-" {
			keys = append(keys, f.key)
		}
	}
	return keys
}

// path returns the dotted path of the field's key inside parent.
func (f field) path(parent string) string {
	if f.key == "-" {
		return parent
	}
	return join(parent, f.key)
}

func join(parent, key string) string {
	if parent == "" {
		return key
	}
	return parent + "." + key
}

func parentOf(path string) string { return path[:max(strings.LastIndexByte(path, '.'), 0)] }

// sameWord compares enum words as people type them: NoSchedule is NO_SCHEDULE.
func sameWord(a, b string) bool {
	bare := func(s string) string { return strings.ReplaceAll(strings.ReplaceAll(s, "_", ""), "-", "") }
	return strings.EqualFold(bare(a), bare(b))
}
