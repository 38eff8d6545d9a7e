package adopt

import (
	"strings"
	"testing"

	"github.com/gkeform/gkeform/internal/codegen"
	"github.com/gkeform/gkeform/internal/lab"
	"github.com/gkeform/gkeform/internal/terraform/provider"
	"github.com/gkeform/gkeform/profiles"
)

func TestWhateverIsImportedValidates(t *testing.T) {
	const draws = 150
	imported := 0
	for seed := range uint64(draws) {
		text := lab.DrawnDescription(t, seed)
		results, err := Read("drawn.json", text, Options{})
		if err != nil {
			continue
		}
		imported++
		p, err := profiles.Parse(profiles.FileName, results[0].Profile)
		if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, text)
		}
		if _, err = codegen.Generate(p); err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, text)
		}
		for _, resource := range codegen.Resources(p) {
			for _, fault := range provider.Validate(resource) {
				if !fault.AtCreation {
					t.Errorf("seed %d: %s\n%s", seed, fault.Message, strings.TrimSpace(string(results[0].Profile)))
				}
			}
		}
	}
	t.Logf("%d of %d were imported", imported, draws)
	if imported < draws/3 {
		t.Errorf("only %d of %d were imported, which shows little", imported, draws)
	}
}
