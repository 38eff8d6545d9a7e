package project

import (
	"bytes"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/gkeform/gkeform/internal/check/pitfall"
	"github.com/gkeform/gkeform/internal/terraform/provider"
	"github.com/gkeform/gkeform/internal/terraform/stamp"
	"github.com/gkeform/gkeform/internal/terraform/tfconfig"
	"github.com/gkeform/gkeform/internal/text/diag"
	"github.com/gkeform/gkeform/internal/text/textfile"
)

// Root is a root module of the user's own, which a cluster is imported into.
type Root struct {
	dir    string
	bodies map[string]*hclsyntax.Body // by path, less the files that an import wrote
	blocks map[string]hcl.Range       // by address
	calls  map[string]*hclsyntax.Body // the module blocks of all files, by name
}

// ReadRoot reads the user's files in a folder. Those whose first line holds heading are not theirs.
func ReadRoot(dir, heading string) Root {
	r := Root{dir: dir, bodies: map[string]*hclsyntax.Body{}, blocks: map[string]hcl.Range{}, calls: map[string]*hclsyntax.Body{}}
	for path, content := range ownFiles(dir) {
		body, parses := tfconfig.Parse(path, content)
		if !parses {
			body = &hclsyntax.Body{}
		}
		for _, b := range body.Blocks {
			if b.Type == "module" && len(b.Labels) == 1 {
				r.calls[b.Labels[0]] = b.Body
			}
		}
		if first, _, _ := bytes.Cut(content, []byte("\n")); bytes.Contains(first, []byte(heading)) {
			continue
		}
		r.bodies[path] = body
		for _, b := range body.Blocks {
			r.blocks[addressOf(b)] = b.Range()
		}
	}
	return r
}

// sourceOf returns the source of a module block, cleaned if it is a path, or "".
func sourceOf(call *hclsyntax.Body) string {
	if call == nil || call.Attributes["source"] == nil {
		return ""
	}
	source, problems := call.Attributes["source"].Expr.Value(nil)
	if problems.HasErrors() || source.Type() != cty.String || source.IsNull() {
		return ""
	}
	return filepath.Clean(source.AsString())
}

// HoldsProviderBelow reports whether the root's constraints or lock file keep the google provider older than a release.
func (r Root) HoldsProviderBelow(release provider.Release) bool {
	if len(r.bodies) == 0 {
		return false
	}
	loader := tfconfig.NewLoader(tfconfig.Options{})
	return loader.Load(r.dir).Versions("google").Meets("< " + release.String())
}

// Generates reports whether gkeform wrote the cluster of a module call, or for "" that of the root itself.
func (r Root) Generates(call string) bool {
	folder := sourceOf(r.calls[call])
	if call != "" && folder == "" {
		return false
	}
	content, err := textfile.ReadFile(filepath.Join(r.dir, folder, "cluster.tf"), maxNeighbourBytes)
	return err == nil && stamp.Has(content)
}

func addressOf(b *hclsyntax.Block) string {
	return strings.TrimPrefix(strings.Join(append([]string{b.Type}, b.Labels...), "."), "resource.")
}

// Takes reports whether the user has a module call, a file or a module's folder of this name.
func (r Root) Takes(name string) bool {
	_, called := r.blocks["module."+name]
	return called || r.bodies[filepath.Join(r.dir, name+".tf")] != nil || HoldsTerraform(filepath.Join(r.dir, name))
}

// Declares returns where a block stands, or false if it is not in this folder.
func (r Root) Declares(address string) (hcl.Range, bool) {
	at, found := r.blocks[address]
	return at, found
}

// Use is a reference to a block.
type Use struct {
	At        hcl.Range
	Address   string
	Attribute string // "" for the block as a whole
}

// Uses returns the references to the addresses from any other block, in the order of the files.
func (r Root) Uses(addresses []string) []Use {
	var uses []Use
	for _, path := range slices.Sorted(maps.Keys(r.bodies)) {
		for _, b := range r.bodies[path].Blocks {
			if slices.Contains(addresses, addressOf(b)) {
				continue
			}
			start := len(uses)
			_ = hclsyntax.VisitAll(b, func(n hclsyntax.Node) hcl.Diagnostics {
				if reference, ok := n.(*hclsyntax.ScopeTraversalExpr); ok {
					if use := useOf(reference); slices.Contains(addresses, use.Address) {
						uses = append(uses, use)
					}
				}
				return nil
			})
			slices.SortFunc(uses[start:], func(a, b Use) int { return a.At.Start.Byte - b.At.Start.Byte })
		}
	}
	return uses
}

func useOf(reference *hclsyntax.ScopeTraversalExpr) Use {
	names := []string{reference.Traversal.RootName()}
	for _, step := range reference.Traversal {
		if attr, ok := step.(hcl.TraverseAttr); ok {
			names = append(names, attr.Name)
		}
	}
	names = append(names, "", "")
	return Use{reference.Range(), names[0] + "." + names[1], names[2]}
}

// Manages returns a problem if the user's files in a folder may declare one of these clusters already.
func Manages(dir string, names []string) diag.List {
	if len(ownFiles(dir)) == 0 {
		return nil
	}
	loader := tfconfig.NewLoader(tfconfig.Options{})
	cfg := loader.Load(dir)
	var places []diag.Pos
	for _, cluster := range cfg.All(provider.Cluster) {
		if at := cluster.Value().Pos(); !cluster.Get("name").Is(names...).No() && !stamp.Has([]byte(at.Source.Text)) {
			places = append(places, at)
		}
	}
	for _, call := range cfg.Calls {
		if !call.Inspected() && pitfall.IsClusterModule(call.Source) {
			places = append(places, call.Value().Pos())
		}
	}
	if len(places) == 0 {
		return nil
	}
	problem := diag.New(places[0], ClashRule, "this may be the same cluster. With two resources for it, removing the old one deletes the live cluster or its pools",
		"import the state instead: terraform state pull | gkeform import - ; if it is another cluster, choose another folder with -o")
	problem.Excerpt = ""
	return diag.List{problem}
}
