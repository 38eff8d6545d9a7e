package profiles

import (
	"reflect"
	"strings"
	"testing"

	"github.com/gkeform/gkeform/internal/check/catalog"
)

// taggedKeys returns the tag of every key, by its dotted path. A * stands for a name that the user chooses.
func taggedKeys() map[string]reflect.StructTag {
	tags := map[string]reflect.StructTag{}
	var walk func(t reflect.Type, prefix string)
	walk = func(t reflect.Type, prefix string) {
		switch t.Kind() {
		case reflect.Pointer:
			walk(t.Elem(), prefix)
		case reflect.Map:
			walk(t.Elem(), prefix+"*.")
		case reflect.Struct:
			for f := range t.Fields() {
				if key, _, _ := strings.Cut(f.Tag.Get("yaml"), ","); key != "" && key != "-" {
					tags[prefix+key] = f.Tag
					walk(f.Type, prefix+key+".")
				}
			}
		default:
		}
	}
	walk(reflect.TypeFor[Profile](), "")
	return tags
}

func TestCardsNameKeysThatExist(t *testing.T) {
	keys := taggedKeys()
	for _, card := range catalog.Cards() {
		for _, key := range card.Keys {
			if _, found := keys[key]; !found {
				t.Errorf("%s names the key %q, which no profile has", card.ID, key)
			}
		}
	}
}

// A format that the table lacks would accept anything.
func TestTagsNameFormatsThatExist(t *testing.T) {
	for key, tag := range taggedKeys() {
		for _, format := range []string{tag.Get("format"), tag.Get("keys")} {
			if format != "" && format != "day" && formats()[format] == nil { // a day is respelt, and then held to its enum
				t.Errorf("%s names the format %q, which has no judge", key, format)
			}
		}
	}
}
