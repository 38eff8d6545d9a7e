package golden

import (
	"strings"
	"testing"

	"github.com/gkeform/gkeform/generator"
	"github.com/gkeform/gkeform/internal/lab"
	"github.com/gkeform/gkeform/internal/provider"
)

// TestCycle has the real provider format, validate, apply, settle and destroy each golden.
func TestCycle(t *testing.T) {
	for name, profile := range goldens(t) {
		engines := []lab.Engine{lab.AnyEngine()}
		if strings.HasPrefix(name, "report-") && engines[0] != lab.Terraform {
			engines = append(engines, lab.Terraform)
		}
		for _, engine := range engines {
			t.Run(name+"/"+string(engine), func(t *testing.T) {
				t.Parallel()
				p, _ := lab.Generate(t, string(profile))
				w := lab.Open(t, engine, name)
				w.Validate()
				w.Cycle(p)
			})
		}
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

func TestGoldensAreClean(t *testing.T) {
	for name, profile := range goldens(t) {
		p, _ := lab.Generate(t, string(profile))
		problems, err := generator.Check(p)
		must(t, err)
		if len(problems) > 0 || len(p.Accept) > 0 && (strings.HasPrefix(name, "preset-") || strings.HasPrefix(name, "report-")) {
			t.Errorf("%s has notes, or accepts a pitfall:\n%v", name, problems)
		}
	}
}
