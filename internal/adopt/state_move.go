package adopt

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/gkeform/gkeform/internal/codegen"
	"github.com/gkeform/gkeform/internal/terraform/tf"
	"github.com/gkeform/gkeform/internal/terraform/tfconfig"
	"github.com/gkeform/gkeform/internal/terraform/tfstate"
	"github.com/gkeform/gkeform/internal/text/diag"
	"github.com/gkeform/gkeform/profiles"
)

// CallerHeading begins each file that calls a moved cluster's module.
const CallerHeading = "Written once by gkeform import, and yours from now on. The moved, import and removed blocks can go after the apply."

// Move is what the user's root module needs for a cluster to move into its module.
type Move struct {
	// Caller is the content of the root module's new file.
	Caller []byte
	// Kept has the new addresses of what the old module made beside the cluster, and Forgotten the old ones of the rest.
	Kept, Forgotten []string
	// Delete has the addresses of the blocks that must go, and Outputs the names of the module's outputs. They are for a
	// user who edits by hand because the Terraform was not read.
	Delete, Outputs []string
	// Root is the same for all clusters of a state.
	Root *RootChange
}

// RootChange is what happens to the files that the root module has already.
type RootChange struct {
	// Blocks has the blocks of the root module that the state's resources come from.
	Blocks []string
	// Unseen says why only the state was read. If it is nil, the other fields are set.
	Unseen *diag.Problem

	Edits []tfconfig.RootEdit
	Files []FileChange
	// Refusal says why the edits cannot be written, or is nil.
	Refusal *diag.Problem
	Notices []string
	// NeedsUpgrade is set if the lock file holds a provider that is too old for the module.
	NeedsUpgrade bool

	secrets func() []string
}

// FileChange is the new content of a file. A file that has no New is removed.
type FileChange struct {
	Path     string
	Old, New []byte
}

// secretAssignment matches a literal that is given to an argument with a name such as password.
var secretAssignment = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)((?:password|token|secret|credentials|private_key|client_key|api_key)"?\s*[=:]\s*)"(?:[^"\\$\n]|\\.)+"`)
})

// Mask returns Terraform or YAML with the state's secrets taken out, and any literal that looks like a secret by its name.
func (c *RootChange) Mask(text string) string {
	const shortest = 4 // a shorter value would hide unrelated text
	var pairs []string
	for _, secret := range c.secrets() {
		for line := range strings.Lines(secret) {
			if line = strings.TrimSpace(line); len(line) >= shortest {
				pairs = append(pairs, line, "(sensitive)", strings.Trim(tf.Source(line), `"`), "(sensitive)")
			}
		}
	}
	return secretAssignment().ReplaceAllString(strings.NewReplacer(pairs...).Replace(text), `${1}"(sensitive)"`)
}

// module builds the cluster's profile.
func (s *stored) module() (codegen.Result, error) {
	p, err := profiles.Parse(profiles.FileName, s.result.Profile)
	if err != nil {
		return codegen.Result{}, err
	}
	built, err := codegen.Build(p)
	return built, cmp.Or(err, built.Err())
}

// moving describes the move of the cluster and its node pools. ProviderOf gives the root module's name for a resource's provider.
func (s *stored) moving(providerOf func(tfstate.Resource) string) codegen.Move {
	m := codegen.Move{Name: s.folder, Providers: map[string]string{}, From: map[string]string{}}
	for i, r := range slices.Backward(s.resources()) { // so that the cluster's provider wins
		m.From[s.subjects[i].key], m.Providers[cmp.Or(r.Provider, "google")] = r.Address(), providerOf(r)
		if r.Tainted {
			s.result.Notices = append(s.result.Notices, r.Address()+" is tainted, so the next apply replaces it. If it is sound, run terraform untaint on it first.")
		}
	}
	return m
}

// moveFromState completes the result of a cluster whose Terraform was not read.
func (s *stored) moveFromState(change *RootChange) error {
	built, err := s.module()
	if err != nil {
		return err
	}
	m, result := &Move{Root: change, Forgotten: s.forgotten, Outputs: outputsOf(built)}, &s.result
	call := built.Calls[0].Moving(s.moving(func(r tfstate.Resource) string {
		return strings.TrimSuffix(cmp.Or(r.Provider, "google")+"."+r.Alias, ".")
	}))
	for _, r := range s.resources() {
		if block := cmp.Or(s.goesWith(r), r.Block()); !slices.Contains(m.Delete, block) {
			m.Delete = append(m.Delete, block)
		}
		isSensitive := func(name string) bool { return r.Values().Map[name].Sensitive }
		if slices.ContainsFunc(slices.Concat(identityArguments, []string{"network", "subnetwork"}), isSensitive) {
			result.Notices = append(result.Notices, "A name in "+r.Address()+" is marked as sensitive. The profile cannot do without the name, so the name is copied, "+
				"and the plan shows an update in which no value changes.")
		}
	}
	if call := tfstate.WithoutKeys(s.cluster.Module); call != "" && s.goesWith(s.cluster) == "" {
		result.Notices = append(result.Notices, call+" also makes other resources, so "+call+" stays. Do not edit its source, which other root modules may call: "+
			"copy the source into this root module, call the copy, and delete the cluster's blocks from the copy.")
	}
	for _, k := range s.kept {
		m.Kept = append(m.Kept, string(k.address))
	}
	if m.Caller, err = s.renderAfter([]tf.Item{tf.Comment(CallerHeading), tf.Gap(), call}); err != nil {
		return fmt.Errorf("writing the blocks that move %s: %w", s.name, err)
	}
	result.Folder, result.Move = s.folder, m
	return nil
}

func outputsOf(built codegen.Result) []string {
	var names []string
	for _, f := range built.Files {
		if f.Path == "outputs.tf" {
			body, _ := tfconfig.Parse(f.Path, f.Content) // gkeform wrote it
			for _, b := range body.Blocks {
				names = append(names, b.Labels...)
			}
		}
	}
	return names
}

// goesWith returns the module call that is deleted with a resource, or "".
func (s *stored) goesWith(r tfstate.Resource) string {
	for _, call := range s.calls {
		if strings.HasPrefix(r.Block(), call+".") {
			return call
		}
	}
	return ""
}
