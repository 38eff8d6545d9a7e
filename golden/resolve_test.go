package golden

import (
	"path"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gkeform/gkeform/generator"
	"github.com/gkeform/gkeform/profiles"
)

// TestResolvedGeneratesTheSameFiles covers the goldens and the profiles of the frozen trees. Those named
// "repository" have environments that are not in alphabetical order, and their workflows apply them as written.
func TestResolvedGeneratesTheSameFiles(t *testing.T) {
	all := map[string]*profiles.Profile{}
	for name := range goldens(t) {
		all[name] = load(t, name)
	}
	archives, err := filepath.Glob(filepath.Join("testdata", "version-1", "*", "*.txtar"))
	must(t, err)
	for _, archive := range archives {
		dir, files := t.TempDir(), frozen(t, archive)
		writeTree(t, dir, files)
		for name := range files {
			if path.Base(name) == profiles.FileName {
				all[archive], err = profiles.Load(filepath.Join(dir, name))
				must(t, err)
			}
		}
	}
	for name, p := range all {
		t.Run(name, func(t *testing.T) {
			text, err := p.Resolved()
			must(t, err)
			resolved, err := profiles.Parse(profiles.FileName, text)
			must(t, err)
			if diff := cmp.Diff(filesOf(t, p), filesOf(t, resolved)); diff != "" {
				t.Errorf("the resolved profile generates other files (-original +resolved):\n%s", diff)
			}
		})
	}
}

func filesOf(t *testing.T, p *profiles.Profile) tree {
	t.Helper()
	files, err := generator.Generate(p)
	must(t, err)
	out := tree{}
	for _, f := range files {
		out[f.Path] = string(f.Content)
	}
	return out
}
