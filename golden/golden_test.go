package golden

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gkeform/gkeform/generator"
	"github.com/gkeform/gkeform/profiles"
)

var update = flag.Bool("update", false, "rewrite the goldens; the run still fails if anything changed")

// tree is file contents by slash-separated path.
type tree map[string]string

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// goldens returns each golden's profile by folder name. Presets come from the
// binary, so a new one fails until it has a golden.
func goldens(t testing.TB) map[string][]byte {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join("*", profiles.FileName))
	must(t, err)
	all := map[string][]byte{}
	for _, path := range paths {
		all[filepath.Dir(path)], err = os.ReadFile(path)
		must(t, err)
	}
	for _, preset := range profiles.Presets() {
		all["preset-"+preset.Name] = preset.Text
	}
	return all
}

// load reads a golden's profile from its folder, where any file that it extends is too.
func load(t testing.TB, name string) *profiles.Profile {
	t.Helper()
	p, err := profiles.Load(filepath.Join(name, profiles.FileName))
	if strings.HasPrefix(name, "preset-") {
		p, err = profiles.Parse(profiles.FileName, goldens(t)[name])
	}
	must(t, err)
	return p
}

// clusters returns the profile of each cluster, by the folder of its root.
func clusters(p *profiles.Profile) map[string]*profiles.Profile {
	if len(p.Environments) == 0 {
		return map[string]*profiles.Profile{".": p}
	}
	all := map[string]*profiles.Profile{}
	for name, env := range p.Environments {
		all["envs/"+name] = env
	}
	return all
}

// baseFile is the one name that a golden may extend.
const baseFile = "base.yaml"

// generate returns what a golden's folder should hold.
func generate(t testing.TB, name string) tree {
	t.Helper()
	files, err := generator.Generate(load(t, name))
	must(t, err)
	out := tree{profiles.FileName: string(goldens(t)[name])}
	if base, ok := readTree(t, name)[baseFile]; ok {
		out[baseFile] = base
	}
	for _, f := range files {
		out[f.Path] = string(f.Content)
	}
	return out
}

func readTree(t testing.TB, dir string) tree {
	t.Helper()
	out := tree{}
	if _, err := os.Stat(dir); os.IsNotExist(err) {
		return out
	}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, path))
		out[path] = string(content)
		return err
	}))
	return out
}

func writeTree(t testing.TB, dir string, files tree) {
	t.Helper()
	for path, content := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, path)), 0o755))
		must(t, os.WriteFile(filepath.Join(dir, path), []byte(content), 0o644))
	}
}

func TestGolden(t *testing.T) {
	for name := range goldens(t) {
		t.Run(name, func(t *testing.T) {
			got := generate(t, name)
			diff := cmp.Diff(readTree(t, name), got)
			switch {
			case diff == "":
			case *update:
				must(t, os.RemoveAll(name))
				writeTree(t, name, got)
				t.Error("rewritten: review the change")
			default:
				t.Errorf("output differs from the golden (-want +got); if that is meant, run make golden:\n%s", diff)
			}
		})
	}
}
