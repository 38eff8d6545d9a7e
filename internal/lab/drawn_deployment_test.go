package lab

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/gkeform/gkeform/profiles"
)

// deploymentBase describes a repository that is applied once, and then edited.
type deploymentBase struct {
	name          string
	archives      string // in testdata/edits; they hold the files and the edits
	verdicts      string // the base in verdicts.txtar whose changes are edits too
	root, profile string // the directories of the root module and of the profile
	varFile       string
	setup         edit
	adopt         func(*deployment, *testing.T)
	quick         bool
}

const (
	asStandard = "mode standard + pools {general: {}, spare: {size: 3, lifecycle: {ignore_changes: [node_count]}}}"
	asModule   = " + terraform.layout module"
)

var deploymentBases = []deploymentBase{
	{name: "root-prod", archives: "site created standard root", verdicts: "plain", varFile: "prod.tfvars", setup: asStandard, quick: true},
	{name: "root-autopilot", archives: "site created root", verdicts: "autopilot", setup: "mode autopilot + lifecycle.prevent_destroy true"},
	{name: "module-below", archives: "site created caller call", verdicts: "autopilot", profile: "gke", setup: "mode autopilot" + asModule, quick: true},
	{
		name: "module-elsewhere", archives: "site created standard caller call", verdicts: "plain",
		root: "envs/prod", profile: "modules/gke", varFile: "prod.tfvars",
		setup: asStandard + asModule + ` + shop.tf set module.shop.source "../../modules/gke"`,
	},
	{name: "adopted-state", archives: "site adopted standard caller", verdicts: "plain", profile: "shop", adopt: (*deployment).adoptFromState},
	{
		name: "adopted-import", archives: "site adopted standard root", verdicts: "plain",
		setup: `old.tf add provider "google" {\n  project = var.project\n  add_terraform_attribution_label = false\n}`,
		adopt: (*deployment).adoptFromDescription,
	},
}

// deployment is a base that has been applied, and committed in a git repository of its own.
type deployment struct {
	deploymentBase
	binary, dir string
	server      *Server
	engine      *InPlace
	committed   Files             // the profile, and the user's files in the root module
	edits       map[string][]edit // by kind
}

func buildBinary(t *testing.T) string {
	t.Helper()
	binary := filepath.Join(t.TempDir(), "gkeform")
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-o", binary, "../../cmd/gkeform").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return binary
}

func (b deploymentBase) deploy(t *testing.T, binary string) *deployment {
	t.Helper()
	d := &deployment{deploymentBase: b, binary: binary, dir: t.TempDir(), server: NewServer(t), edits: map[string][]edit{}}
	files := d.readArchives(t)
	if b.setup != "" {
		must(t, b.setup.apply(files))
	}
	d.write(t, files)
	d.succeed(t, "git", "init", "--quiet")
	must(t, os.MkdirAll(filepath.Join(d.dir, ".git", "info"), 0o700))
	must(t, os.WriteFile(filepath.Join(d.dir, ".git", "info", "exclude"), []byte(".terraform/\n*.tfstate*\n"), 0o600))
	if b.adopt == nil {
		d.succeed(t, binary, "generate", d.profileDir())
	}
	d.engine = d.server.OpenInPlace(AnyEngine(), filepath.Join(d.dir, b.root), b.varFile)
	must(t, d.engine.Apply())
	if b.adopt != nil {
		b.adopt(d, t)
		must(t, d.engine.Apply())
	}
	if actions, err := d.engine.PlannedActions(); err != nil || len(actions) > 0 {
		t.Fatalf("the plan after the apply is not empty: %v, %v", actions, err)
	}
	d.succeed(t, "git", "add", "--all")
	d.succeed(t, "git", "-c", "user.name=Lab", "-c", "user.email=lab@example.com", "commit", "--quiet", "--message", "Deploy")
	d.committed = d.readUsersFiles(t)
	for _, e := range slices.Concat(slices.Collect(maps.Values(d.edits))...) {
		must(t, e.apply(maps.Clone(d.committed))) // or it would never be drawn
	}
	return d
}

// readArchives gathers the edits, and returns the files.
func (d *deployment) readArchives(t *testing.T) Files {
	files := Files{}
	for name := range strings.FieldsSeq(d.archives) {
		archive, err := txtar.ParseFile(filepath.Join("testdata", "edits", name+".txtar"))
		must(t, err)
		for _, f := range archive.Files {
			if kind, ok := strings.CutSuffix(f.Name, ".edits"); ok {
				d.edits[kind] = append(d.edits[kind], parseEdits(f.Data)...)
			} else {
				files[f.Name] = f.Data
			}
		}
	}
	for _, base := range verdictBases(t) {
		for _, c := range base.changes {
			// The lab has one release of the provider, and these deployments have their own network.
			if base.name == d.verdicts && c.key != "terraform.provider" && c.key != "network.name" {
				d.edits["any field"] = append(d.edits["any field"], edit(c.layers))
			}
		}
	}
	return files
}

func (d *deployment) adoptFromState(t *testing.T) {
	d.succeed(t, d.binary, "import", "terraform.tfstate")
	must(t, os.Remove(d.path("old.tf")))
	if !bytes.Contains(d.readUsersFiles(t)[profiles.FileName], []byte("ignore_changes")) {
		t.Fatal("the imported profile has no ignore_changes entry to remove")
	}
}

func (d *deployment) adoptFromDescription(t *testing.T) {
	must(t, d.engine.Forget("google_container_node_pool.old"))
	must(t, d.engine.Forget("google_container_cluster.old"))
	must(t, os.Remove(d.path("old.tf")))
	description, err := json.Marshal(d.server.Describe())
	must(t, err)
	file := filepath.Join(t.TempDir(), "describe.json")
	must(t, os.WriteFile(file, description, 0o600))
	d.succeed(t, d.binary, "import", file)
}

func (d *deployment) profileDir() string { return filepath.Clean(d.profile) }

func (d *deployment) isModule() bool { return d.profile != d.root }

// path returns the place of the profile, or of a file of the root module.
func (d *deployment) path(name string) string {
	if name == profiles.FileName {
		return filepath.Join(d.dir, d.profile, name)
	}
	return filepath.Join(d.dir, d.root, name)
}

func (d *deployment) readUsersFiles(t *testing.T) Files {
	entries, err := os.ReadDir(filepath.Join(d.dir, d.root))
	must(t, err)
	names := []string{profiles.FileName}
	for _, e := range entries {
		if ext := filepath.Ext(e.Name()); ext == ".tf" || ext == ".tfvars" {
			names = append(names, e.Name())
		}
	}
	files := Files{}
	for _, name := range names {
		content, err := os.ReadFile(d.path(name))
		must(t, err)
		if !bytes.Contains(content, []byte("# gkeform:sha256")) {
			files[name] = content
		}
	}
	return files
}

// write puts these in place of the user's committed files.
func (d *deployment) write(t *testing.T, files Files) {
	for name := range d.committed {
		must(t, os.Remove(d.path(name)))
	}
	for name, content := range files {
		must(t, os.MkdirAll(filepath.Dir(d.path(name)), 0o700))
		must(t, os.WriteFile(d.path(name), content, 0o600))
	}
}

func (d *deployment) reset(t *testing.T) {
	d.succeed(t, "git", "reset", "--quiet", "--hard")
	d.succeed(t, "git", "clean", "--quiet", "--force", "-d")
}

// commandResult is what a program printed, and its exit status.
type commandResult struct {
	stdout, stderr string
	status         int
}

// run runs a program at the top of the repository, with none of the caller's git or Terraform settings.
func (d *deployment) run(t *testing.T, program string, args ...string) commandResult {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = d.dir, &stdout, &stderr
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + filepath.Dir(d.binary), "GIT_CONFIG_NOSYSTEM=1"}
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		must(t, err)
	}
	return commandResult{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func (d *deployment) succeed(t *testing.T, program string, args ...string) string {
	t.Helper()
	r := d.run(t, program, args...)
	if r.status != 0 {
		t.Fatalf("%s %v: exit status %d\n%s%s", filepath.Base(program), args, r.status, r.stdout, r.stderr)
	}
	return r.stdout
}
