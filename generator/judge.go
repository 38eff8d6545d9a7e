package generator

import (
	"maps"
	"slices"
	"strings"

	"github.com/gkeform/gkeform/internal/diag"
	"github.com/gkeform/gkeform/internal/pitfall"
	"github.com/gkeform/gkeform/internal/provider"
	"github.com/gkeform/gkeform/internal/tfconfig"
	"github.com/gkeform/gkeform/profiles"
)

// judged renders the subjects and holds them to the rules that anyone's Terraform
// faces. What the profile accepts is marked in the output, so that check agrees.
func (r *root) judged(subjects []subject) ([]File, error) {
	files, err := render(subjects, nil)
	if err != nil || len(r.problems) > 0 {
		return nil, err
	}
	contents := make(map[string][]byte, len(files))
	for _, f := range files {
		contents[f.Path] = f.Content
	}
	cfg := tfconfig.FromFiles(contents)
	ignores := map[string][]string{}
	for _, f := range pitfall.Check(cfg).Findings {
		if f.Rule == "shared-vpc-iam-missing" && r.Network.Grants == profiles.GrantsHost {
			continue // host/ makes them
		}
		if reason := r.Accept[f.Rule]; reason == "" {
			r.problems = append(r.problems, r.inProfile(f))
		} else if comment := "gkeform:ignore " + f.Rule + " " + reason; !slices.Contains(ignores[f.Address], comment) {
			ignores[f.Address] = append(ignores[f.Address], comment)
		}
	}
	for _, p := range cfg.Problems {
		r.problems = append(r.problems, r.ProblemAt("", p.Rule, "the generated "+p.File+" cannot be checked: "+p.Message, "split the profile into smaller clusters"))
	}
	if len(ignores) == 0 {
		return files, nil
	}
	return render(subjects, ignores)
}

// inProfile moves a finding from the output to the profile's line that most likely caused it.
func (r *root) inProfile(f pitfall.Finding) diag.Problem {
	fix := f.Fix
	if f.Severity != diag.Note {
		fix += "; or take it on knowingly with accept: {" + f.Rule + ": your reason}"
	}
	p := r.ProblemAt(r.cause(f), f.Rule, f.Message, fix)
	p.Severity = f.Severity
	return p
}

func (r *root) cause(f pitfall.Finding) string {
	pool, isPool := strings.CutPrefix(f.Address, provider.NodePool+".")
	owner := ""
	if isPool {
		owner = "pools." + pool + "."
	}
	// Best first: the argument itself in extra, a key that the card names, a block around the argument in extra.
	keys := []string{owner + "extra." + f.Argument}
	card, _ := pitfall.Find(f.Rule)
	for _, key := range card.Keys {
		for _, name := range slices.Sorted(maps.Keys(r.Pools)) {
			if !isPool || name == pool {
				keys = append(keys, strings.Replace(key, "*", name, 1))
			}
		}
		keys = append(keys, key)
	}
	for path := keys[0]; strings.Contains(path, "extra."); {
		path = path[:strings.LastIndexByte(path, '.')]
		keys = append(keys, path)
	}
	if at := slices.IndexFunc(keys, r.Given); at >= 0 {
		return keys[at]
	}
	return strings.TrimSuffix(owner, ".")
}
