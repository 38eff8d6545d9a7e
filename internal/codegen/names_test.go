package codegen

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/gkeform/gkeform/internal/gke"
)

func TestAccountIDsAreValidAndDistinct(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		stem := rapid.StringMatching(`[a-z][a-z0-9-]{0,32}`).Draw(t, "stem")
		seen := map[string]bool{}
		for _, name := range []string{stem + "a", stem + "b", stem + "a-nodes", stem + "-a"} {
			id := accountID(name, "nodes")
			if len(id) < 6 || !gke.IsName(id, 30) || seen[id] {
				t.Fatalf("%s gives %s", name, id)
			}
			seen[id] = true
		}
	})
}
