package adopt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gkeform/gkeform/internal/build"
	"github.com/gkeform/gkeform/internal/terraform/tf"
	"github.com/gkeform/gkeform/internal/terraform/tfstate"
	"github.com/gkeform/gkeform/profiles"
)

// CallerHeading begins each file that calls a moved cluster's module.
const CallerHeading = "Written once by gkeform import, and yours from now on. The moved, import and removed blocks can go after the apply."

// Move is what the user's root needs for a cluster to move into its module.
type Move struct {
	// Caller is the content of the root's new file.
	Caller []byte
	// First is a command to run before the plan, or "".
	First string
	// Delete has the addresses of the blocks that must go.
	Delete []string
	// Kept has the new addresses of what the old module made beside the cluster, and Forgotten the old ones of the rest.
	Kept, Forgotten []string
	// Root has the blocks that the state's root declares. Only the first of a state's moves has it.
	Root []string
}

func (s *stored) move(result *Result) error {
	p, err := profiles.Parse(profiles.FileName, result.Profile)
	if err != nil {
		return err
	}
	built, err := build.Build(p)
	if err = cmp.Or(err, built.Err()); err != nil {
		return err
	}
	m, from := &Move{}, map[string]string{"": s.cluster.Address()}
	for _, pool := range s.pools {
		from[pool.Values().Get("name")] = pool.Address()
	}
	items := []tf.Item{tf.Comment(CallerHeading), tf.Gap(), built.Calls[0].Moving(build.Move{Name: result.Folder, Alias: s.cluster.Alias, From: from})}
	for _, r := range slices.Concat([]tfstate.Resource{s.cluster}, s.pools) {
		if block := cmp.Or(s.goesWith(r), r.Block()); !slices.Contains(m.Delete, block) {
			m.Delete = append(m.Delete, block)
		}
		if r.Tainted {
			result.Notices = append(result.Notices, r.Address()+" is tainted, so the next apply replaces it. If it is sound, run terraform untaint on it first.")
		}
		if r.Values().Map["name"].Sensitive || r.Values().Map["project"].Sensitive || r.Values().Map["network"].Sensitive {
			result.Notices = append(result.Notices, "A name in "+r.Address()+" is marked as sensitive. It is copied from the resource's id, "+
				"and the plan shows an update in which no value changes.")
		}
	}
	if s.cluster.Module != "" && s.goesWith(s.cluster) == "" {
		result.Notices = append(result.Notices, tfstate.WithoutKeys(s.cluster.Module)+" stays, because it makes more than a cluster and what serves it. "+
			"Delete the cluster's blocks from its source; if it is downloaded, first copy it into your repository and call the copy.")
	}
	for _, k := range s.kept {
		m.Kept = append(m.Kept, string(k.address))
	}
	m.Forgotten = s.forgotten
	if s.usesBeta() {
		m.First = "terraform state replace-provider hashicorp/google-beta hashicorp/google"
	}
	if m.Caller, err = s.renderAfter(items); err != nil {
		return fmt.Errorf("writing the blocks that move %s: %w", s.name, err)
	}
	result.Move = m
	return nil
}

func (s *stored) usesBeta() bool {
	isBeta := func(r tfstate.Resource) bool { return r.Provider == "google-beta" }
	return isBeta(s.cluster) || slices.ContainsFunc(s.pools, isBeta) || slices.ContainsFunc(s.kept, func(k kept) bool { return isBeta(k.Resource) })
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
