package lab

import (
	"testing"

	"github.com/gkeform/gkeform/generator"
	"github.com/gkeform/gkeform/profiles"
)

// Generate returns a profile's text as a profile and as its root module.
func Generate(t testing.TB, text string) (*profiles.Profile, Files) {
	t.Helper()
	p, err := profiles.Parse(profiles.FileName, []byte(text))
	must(t, err)
	generated, err := generator.Generate(p)
	must(t, err)
	files := Files{}
	for _, f := range generated {
		files[f.Path] = f.Content
	}
	return p, files
}
