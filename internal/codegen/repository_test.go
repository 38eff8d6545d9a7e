package codegen_test

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"gopkg.in/yaml.v3"

	"github.com/gkeform/gkeform/generator"
	"github.com/gkeform/gkeform/internal/lab"
	"github.com/gkeform/gkeform/profiles"
)

const (
	repoCluster = "name: shop\nproject: acme-dev\nlocation: europe-west1\nmode: autopilot\n"
	repoCI      = "terraform: {state: {bucket: acme-state}}\nci: {github: {repository: acme/gke}}\n"
	repoEnvs    = "environments: {dev: {project: acme-dev}, prod: {project: acme-prod}}\n"
)

// scaffold returns, by path, all that init would write.
func scaffold(t *testing.T, text string) (map[string]string, error) {
	t.Helper()
	p, err := profiles.Parse(profiles.FileName, []byte(text))
	if err != nil {
		return nil, err
	}
	files, err := generator.Generate(p)
	if err != nil {
		return nil, err
	}
	starters, err := generator.Starters(p)
	out := map[string]string{}
	for _, f := range append(files, starters...) {
		if out[f.Path] != "" || !fs.ValidPath(f.Path) || f.Starter == (path.Ext(f.Path) == ".tf") {
			t.Errorf("%s is repeated, outside the folder, or has the wrong owner", f.Path)
		}
		out[f.Path] = string(f.Content)
	}
	return out, err
}

func mustScaffold(t *testing.T, text string) map[string]string {
	t.Helper()
	files, err := scaffold(t, text)
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func scaffoldOnDisk(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		name = filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

type workflow struct {
	On struct {
		Push struct{ Branches []yaml.Node }
	}
	Jobs map[string]workflowJob
}

type workflowJob struct {
	Needs, If, Environment, Uses string
	Permissions                  map[string]string
	Steps                        []struct {
		Uses, Run string
		With      struct {
			Account string `yaml:"service_account"`
		}
	}
}

// calledJob returns the job of a reusable workflow in the same repository.
func calledJob(t *testing.T, files map[string]string, uses string) workflowJob {
	t.Helper()
	jobs := workflowIn(t, files, strings.TrimSuffix(strings.TrimPrefix(uses, "./.github/workflows/"), ".yml")).Jobs
	if len(jobs) != 1 {
		t.Fatalf("%s has %d jobs", uses, len(jobs))
	}
	return jobs["apply"]
}

func workflowIn(t *testing.T, files map[string]string, name string) (w workflow) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(files[".github/workflows/"+name+".yml"]), &w); err != nil || len(w.Jobs) == 0 {
		t.Fatalf("%s has no jobs: %v", name, err)
	}
	return w
}

func TestWorkflows(t *testing.T) {
	pinned := regexp.MustCompile(`^$|@[0-9a-f]{40}$`)
	for engine, program := range map[string]string{"terraform": "terraform", "opentofu": "tofu"} {
		for i := range 8 {
			envs, install, gate := []string{"", repoEnvs}[i%2], []string{"", ", install: ./install"}[i/2%2], []string{"", ", gate: manual"}[i/4]
			t.Run(fmt.Sprint(engine, i), func(t *testing.T) {
				files := mustScaffold(t, repoCluster+envs+"terraform: {engine: "+engine+", state: acme-state}\nci: {github: {repository: acme/gke"+install+gate+"}}")
				args := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool { return path.Dir(name) != ".github/workflows" })
				for _, name := range []string{"plan", "apply", "drift"} {
					var checks, plans bool
					for id, job := range workflowIn(t, files, name).Jobs {
						if job.Uses != "" {
							granted := job.Permissions
							if job = calledJob(t, files, job.Uses); !maps.Equal(granted, job.Permissions) {
								t.Errorf("%s, %s: grants %v to a job that asks for %v", name, id, granted, job.Permissions)
							}
						}
						var logsIn bool
						for _, s := range job.Steps {
							logsIn = logsIn || strings.HasPrefix(s.Uses, "google-github-actions/auth")
							checks = checks || s.Run == "gkeform generate --check"
							plans = plans || strings.HasPrefix(s.Run, program+" plan")
							if !pinned.MatchString(s.Uses) || strings.Contains(s.Run, "${{") {
								t.Errorf("%s, %s: %v is unpinned or expands an expression", name, id, s)
							}
						}
						if logsIn != (job.Permissions["id-token"] == "write") || logsIn && id == "gkeform" {
							t.Errorf("%s, %s: wrong permissions %v", name, id, job.Permissions)
						}
					}
					if !plans || checks != (install != "" && name != "drift") {
						t.Errorf("%s: plans is %v, checks is %v", name, plans, checks)
					}
				}
				t.Run("actionlint", func(t *testing.T) {
					lint := exec.Command(lab.Tool(t, "actionlint"), args...)
					lint.Dir = scaffoldOnDisk(t, files)
					if out, err := lint.CombinedOutput(); err != nil {
						t.Errorf("%v\n%s", err, out)
					}
				})
			})
		}
	}
}

func TestOddValuesAreRefusedOrStayText(t *testing.T) {
	plain := []string{"on", "yes", "null", "1.10", "0x1f", "1e3"}
	odd := []string{`a"b`, "a' || true || '", "a\nb: c", "${{ github.token }}", "$(id)", "`id`", "../up", "a/../b", "/abs", "a: b #c", "- a", "*", "a[0]", "!a", "%{if}", `a\b`, "a\u2028b", "a\x1bb", "<%.%>"}
	for _, key := range []string{"bucket", "prefix", "repository", "branch", "install", "environment"} {
		for i, value := range append(plain, odd...) {
			v := map[string]string{"bucket": "acme-state", "prefix": "gke", "repository": "gke", "branch": "main", "install": "./install"}
			v[key] = value
			text := repoCluster + fmt.Sprintf("terraform: {state: {bucket: %q, prefix: %q}}\nci: {github: {repository: %q, branch: %q, install: %q}}\n",
				v["bucket"], v["prefix"], "acme/"+v["repository"], v["branch"], v["install"])
			if key == "environment" {
				text = repoCluster + repoCI + "environments: {" + strconv.Quote(value) + ": {project: acme-dev}}"
			}
			files, err := scaffold(t, text)
			mustRefuse := i >= len(plain) && (key != "install" || strings.Contains(value, "${{") || strings.Contains(value, "\x1b"))
			mustTake := !mustRefuse && key != "bucket" && key != "environment"
			if _, refused := errors.AsType[profiles.Problems](err); mustRefuse && !refused || mustTake && err != nil {
				t.Errorf("%s %q: the error is %v", key, value, err)
			}
			if err != nil {
				continue
			}
			w := workflowIn(t, files, "apply")
			if b := w.On.Push.Branches[0]; b.Value != v["branch"] || b.Style != yaml.DoubleQuotedStyle || key != "environment" && w.Jobs["gkeform"].Steps[1].Run != v["install"] {
				t.Errorf("%s %q changed in the workflow", key, value)
			}
			if got := resourcesIn(t, files, "bootstrap")["google_storage_bucket.state"]["name"]; got != v["bucket"] {
				t.Errorf("%s %q: the bucket is %q", key, value, got)
			}
		}
	}
}

func TestCINeedsState(t *testing.T) {
	if _, err := scaffold(t, repoCluster+"ci: {github: acme/gke}"); err == nil || !strings.Contains(err.Error(), "state") {
		t.Errorf("the error is %v", err)
	}
}

// resourcesIn parses a root, and returns each resource's arguments, its blocks' included, as unquoted source.
func resourcesIn(t *testing.T, files map[string]string, dir string) map[string]map[string]string {
	t.Helper()
	all := map[string]map[string]string{}
	for name, text := range files {
		if path.Dir(name) != dir || path.Ext(name) != ".tf" {
			continue
		}
		file, diags := hclsyntax.ParseConfig([]byte(text), name, hcl.InitialPos)
		if diags.HasErrors() {
			t.Fatal(diags)
		}
		for _, b := range file.Body.(*hclsyntax.Body).Blocks {
			if b.Type != "resource" {
				continue
			}
			address, args := strings.Join(b.Labels, "."), map[string]string{}
			if all[address] != nil {
				t.Errorf("%s is there twice", address)
			}
			all[address] = args
			for _, part := range append(b.Body.Blocks, b) {
				for key, a := range part.Body.Attributes {
					args[key] = strings.Trim(string(a.Expr.Range().SliceBytes(file.Bytes)), `"`)
				}
			}
		}
	}
	return all
}
