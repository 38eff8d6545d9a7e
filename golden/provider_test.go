package golden

import (
	"strings"
	"testing"

	"github.com/gkeform/gkeform/internal/lab"
	"github.com/gkeform/gkeform/internal/provider"
)

func TestRealProviderPlans(t *testing.T) {
	for name := range goldens(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := lab.Open(t, lab.AnyEngine(), name)
			w.Validate()
			for _, change := range w.Plan().ResourceChanges {
				if change.Type == provider.Cluster && change.Change.Actions.Create() {
					return
				}
			}
			t.Error("the plan creates no cluster")
		})
	}
}

func TestEveryArgumentIsInTheSchema(t *testing.T) {
	for name := range goldens(t) {
		for path := range arguments(t, name) {
			steps := strings.SplitN(path, ".", 3)
			if !strings.HasPrefix(path, "google_") || len(steps) < 3 || steps[2] == "depends_on" || strings.HasPrefix(steps[2], "lifecycle") {
				continue
			}
			if a, ok := provider.Lookup(steps[0] + "." + steps[2]); !ok || a.Is(provider.Deprecated) || a.Is(provider.ReadOnly) {
				t.Errorf("%s: %s is unknown, deprecated or read-only", name, path)
			}
		}
	}
}
