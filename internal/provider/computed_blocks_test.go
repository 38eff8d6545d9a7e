package provider

import (
	"strings"
	"testing"
)

func TestComputedBlocksAreInTheSchema(t *testing.T) {
	for path := range strings.FieldsSeq(computedBlocks) {
		if a, _ := Lookup(path); !a.IsBlock() || !KeepsValue(path) {
			t.Errorf("%s is not a block of provider %s", path, Version)
		}
	}
}
