package lab

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/gkeform/gkeform/internal/adopt"
)

// movedIn returns what the user's root gains from an import of its state, with this profile.
func movedIn(t *testing.T, r adopt.Result, profile string) Files {
	t.Helper()
	_, module := Generate(t, profile)
	files := Files{r.Folder + ".tf": r.Move.Caller}
	for name, content := range module {
		files[r.Folder+"/"+name] = content
	}
	return files
}

// deletedBy lists the blocks that an import without Terraform asks to delete.
func deletedBy(r adopt.Result) []string {
	var blocks []string
	for _, e := range r.Move.Root.Edits {
		blocks = append(blocks, e.Old)
	}
	return blocks
}

func archived(t *testing.T, name string) Files {
	t.Helper()
	archive, err := txtar.ParseFile(filepath.Join("testdata", name))
	must(t, err)
	root := Files{}
	for _, f := range archive.Files {
		root[f.Name] = f.Data
	}
	return root
}

// rewritten returns a root module as import --write leaves it.
func rewritten(t *testing.T, root Files, state []byte) Files {
	t.Helper()
	dir, after := t.TempDir(), maps.Clone(root)
	for name, content := range root {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		must(t, os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	results, err := adopt.Read("terraform.tfstate", state, adopt.Options{Dir: dir})
	must(t, err)
	r, change := results[0], results[0].Move.Root
	t.Logf("%s\n%s\nnot carried: %q\nnotices: %q %q", r.Profile, r.Move.Caller, r.NotCarried, r.Notices, change.Notices)
	if refusal := cmp.Or(change.Unseen, change.Refusal); refusal != nil {
		t.Fatal(refusal.Message)
	}
	if bytes.Contains(slices.Concat(r.Profile, r.Move.Caller), []byte("203.0.113.77")) {
		t.Error("a sensitive value was copied")
	}
	for _, f := range change.Files {
		if after[filepath.Base(f.Path)] = f.New; f.New == nil {
			delete(after, filepath.Base(f.Path))
		}
	}
	maps.Copy(after, movedIn(t, r, string(r.Profile)))
	return after
}

func outputsIn(t *testing.T, state []byte) string {
	t.Helper()
	var document struct{ Outputs json.RawMessage }
	must(t, json.Unmarshal(state, &document))
	return string(document.Outputs)
}

// TestMoveWithTheTerraform imports the state of one deployment, and holds every deployment to a plan with no change.
func TestMoveWithTheTerraform(t *testing.T) {
	t.Parallel()
	Need(t, nil)
	for name, test := range map[string]struct {
		engine   Engine
		varFiles []string
	}{
		"handwritten.txtar":  {Terraform, []string{""}},
		"environments.txtar": {OpenTofu, []string{"prod.tfvars", "dev.tfvars"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			before := archived(t, name)
			var after Files
			for _, varFile := range test.varFiles {
				chosen := func(root Files) Files {
					root = maps.Clone(root)
					root["terraform.tfvars"] = root[varFile]
					return root
				}
				s := NewServer(t)
				w := s.Open(test.engine, chosen(before))
				w.Apply()
				if after == nil {
					after = rewritten(t, before, w.State())
				}
				outputs := outputsIn(t, w.State())
				w.Reopen(chosen(after))
				for address, action := range w.Apply() {
					if action != "move" && action != "noop" && action != "import" {
						t.Errorf("with %q, the move would %s %s", varFile, action, address)
					}
				}
				if now := outputsIn(t, w.State()); now != outputs {
					t.Errorf("with %q, the outputs were %s and are %s", varFile, outputs, now)
				}
				w.Destroy()
				if left := s.Leftovers(); len(left) > 0 {
					t.Errorf("with %q, destroy left %v", varFile, left)
				}
			}
		})
	}
}

// TestMoveFromState follows the printed steps of an import that sees no Terraform.
func TestMoveFromState(t *testing.T) {
	t.Parallel()
	Need(t, nil)
	for _, engine := range []Engine{OpenTofu, Terraform} {
		t.Run(string(engine), func(t *testing.T) {
			t.Parallel()
			root, s := archived(t, "handwritten.txtar"), NewServer(t)
			w := s.Open(engine, root)
			w.Apply()

			r := imported(t, "terraform.tfstate", w.State())
			if !slices.Equal(deletedBy(r), []string{"module.old"}) || !slices.Equal(r.Move.Forgotten, []string{"module.old.terraform_data.marker"}) {
				t.Errorf("import deletes %v and forgets %v", deletedBy(r), r.Move.Forgotten)
			}
			if bytes.Contains(slices.Concat(r.Profile, r.Move.Caller), []byte("203.0.113.77")) {
				t.Error("a sensitive value was copied")
			}
			delete(root, "old.tf")
			maps.Copy(root, movedIn(t, r, string(r.Profile)))
			w.Reopen(root)
			writes := s.Writes()
			for address, action := range w.Apply() {
				if slices.Contains([]string{"create", "delete", "replace"}, action) {
					t.Errorf("the move would %s %s", action, address)
				}
			}
			if s.Writes() != writes {
				t.Errorf("the move wrote to the API %d times", s.Writes()-writes)
			}

			grown := strings.Replace(string(r.Profile), "\npools:\n", "\npools:\n  added: {}\n", 1) +
				"workload_identity:\n  shop/api: {roles: [roles/pubsub.publisher]}\n"
			maps.Copy(root, movedIn(t, r, grown))
			w.Replace(root)
			w.Apply()
			cluster := s.Describe()
			if len(cluster.NodePools) != 3 || ensure(&cluster.WorkloadIdentityConfig).WorkloadPool == "" {
				t.Errorf("the cluster has %d pools, and the identity %+v", len(cluster.NodePools), cluster.WorkloadIdentityConfig)
			}
			for _, pool := range cluster.NodePools {
				if !strings.HasPrefix(pool.Config.ServiceAccount, "shop-nodes@") {
					t.Errorf("the pool %s runs as %s", pool.Name, pool.Config.ServiceAccount)
				}
			}
		})
	}
}

// TestMoveRecordedStates plans the move of each NAME.tfstate, and NAME.show.json, beside a NAME.caller.tf in the folder that GKEFORM_STATES names.
func TestMoveRecordedStates(t *testing.T) {
	dir := os.Getenv("GKEFORM_STATES")
	if dir == "" {
		t.Skip("GKEFORM_STATES names no folder")
	}
	t.Parallel()
	Need(t, nil)
	forEachFile(t, dir, []string{".tfstate"}, func(t *testing.T, name string, state []byte) {
		stem := filepath.Join(dir, strings.TrimSuffix(name, ".tfstate"))
		caller, err := os.ReadFile(stem + ".caller.tf")
		must(t, err)
		shown, err := os.ReadFile(stem + ".show.json")
		must(t, err)
		r := imported(t, name, state)
		if other := imported(t, name, shown); !bytes.Equal(other.Profile, r.Profile) || !bytes.Equal(other.Move.Caller, r.Move.Caller) {
			t.Errorf("show -json gives another result:\n%s\n%s", other.Profile, other.Move.Caller)
		}
		root := movedIn(t, r, string(r.Profile))
		root["main.tf"] = withoutBlocks(caller, append(deletedBy(r), "output"))
		root["terraform.tfstate"] = withoutRandom(t, state, r.Move.Forgotten)
		for address, action := range NewServer(t).Open(OpenTofu, root).PlannedActions() {
			if action != "move" && action != "noop" {
				t.Errorf("the plan would %s %s", action, address)
			}
		}
	})
}

// withoutBlocks removes the blocks that have one of these addresses or types.
func withoutBlocks(source []byte, unwanted []string) []byte {
	file, _ := hclwrite.ParseConfig(source, "", hcl.InitialPos)
	for _, b := range file.Body().Blocks() {
		address := strings.TrimPrefix(b.Type()+"."+strings.Join(b.Labels(), "."), "resource.")
		if slices.Contains(unwanted, address) || slices.Contains(unwanted, b.Type()) {
			file.Body().RemoveBlock(b)
		}
	}
	return file.Bytes()
}

// withoutRandom takes out the resources of the random provider, which the lab lacks. They alone may be forgotten.
func withoutRandom(t *testing.T, state []byte, forgotten []string) []byte {
	t.Helper()
	var document map[string]json.RawMessage
	var resources []json.RawMessage
	must(t, json.Unmarshal(state, &document))
	must(t, json.Unmarshal(document["resources"], &resources))
	var random []string
	resources = slices.DeleteFunc(resources, func(raw json.RawMessage) bool {
		var r struct{ Module, Type, Name string }
		must(t, json.Unmarshal(raw, &r))
		if strings.HasPrefix(r.Type, "random_") {
			random = append(random, r.Module+"."+r.Type+"."+r.Name)
		}
		return strings.HasPrefix(r.Type, "random_")
	})
	if !slices.Equal(random, forgotten) {
		t.Errorf("import forgets %v, want %v", forgotten, random)
	}
	var err error
	document["resources"], err = json.Marshal(resources)
	must(t, err)
	state, err = json.Marshal(document)
	must(t, err)
	return state
}
