package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"gopkg.in/yaml.v3"
)

// TestReleasedRepositoryRegenerates starts from the tree and the starters that commit e5603ab wrote for its platform preset.
func TestReleasedRepositoryRegenerates(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"../../golden/testdata/version-1/e5603ab/preset-platform.txtar", "testdata/released-starters.txtar"} {
		archive, err := txtar.ParseFile(name)
		noError(t, err)
		for _, f := range archive.Files {
			putFile(t, filepath.Join(dir, f.Name), string(f.Data))
		}
	}
	drift := filepath.Join(dir, ".github/workflows/drift.yml")
	edited := fileText(t, drift) + "# Ours.\n"
	putFile(t, drift, edited)
	profile := filepath.Join(dir, "gkeform.yaml")
	putFile(t, profile, strings.Replace(fileText(t, profile), "  github:\n", "  github:\n    branch: trunk\n", 1))
	mustRun(t, dir, "gkeform generate && gkeform generate --check")
	for _, name := range []string{"README.md", ".gitignore", ".github/dependabot.yml", ".github/workflows/apply.yml", ".github/workflows/plan.yml"} {
		if !strings.Contains(fileText(t, filepath.Join(dir, name)), "gkeform:starter") {
			t.Errorf("%s was not brought up to date", name)
		}
	}
	if fileText(t, drift) != edited {
		t.Error("an edited starter was changed")
	}
}

// TestPipelineNoticesAnEditedProfile runs the workflow's own step.
func TestPipelineNoticesAnEditedProfile(t *testing.T) {
	dir := t.TempDir()
	mustRun(t, dir, "gkeform init --yes --preset platform")
	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ Run string } }
	}
	noError(t, yaml.Unmarshal([]byte(fileText(t, filepath.Join(dir, ".github/workflows/plan.yml"))), &workflow))
	noError(t, os.WriteFile(filepath.Join(dir, "step.sh"), []byte(workflow.Jobs["gkeform"].Steps[1].Run), 0o600))
	const step = "bash -eo pipefail step.sh"
	mustRun(t, dir, step)
	profile := filepath.Join(dir, "gkeform.yaml")
	putFile(t, profile, strings.ReplaceAll(fileText(t, profile), "\n", "\r\n"))
	mustRun(t, dir, step)
	putFile(t, profile, strings.Replace(fileText(t, profile), "max: 12", "max: 15", 1))
	if out, err := shellIn(dir, step).CombinedOutput(); err == nil || !strings.Contains(string(out), "gkeform.yaml has changed") {
		t.Errorf("got %v: %s", err, out)
	}
	mustRun(t, dir, "gkeform generate && "+step)
}
