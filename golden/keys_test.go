package golden

import (
	"strings"
	"testing"

	"github.com/gkeform/gkeform/internal/lab"
)

func TestEveryKeyIsInAGolden(t *testing.T) {
	set := map[string]bool{}
	mark := func(key string, given bool) { set[key] = set[key] || given }
	for name, text := range goldens(t) {
		top := load(t, name)
		mark("extends", strings.Contains(string(text), "\nextends:"))
		mark("environments", len(top.Environments) > 0)
		for _, p := range clusters(top) {
			lab.EachKey(p, func(pattern, path string) { mark(pattern, path != "" && p.Given(path)) })
		}
	}
	for key, given := range set {
		if !given {
			t.Errorf("no golden sets %s", key)
		}
	}
}
