package codegen

import (
	"cmp"
	"fmt"

	"github.com/gkeform/gkeform/internal/check/pitfall"
	"github.com/gkeform/gkeform/internal/terraform/provider"
	"github.com/gkeform/gkeform/internal/text/diag"
	"github.com/gkeform/gkeform/profiles"
)

// extraFault is a fault of a resource that its extra was merged into.
// A place in it has an origin if it was written there, and none if gkeform wrote it.
type extraFault struct {
	provider.Fault
	in resource
}

// refusals turns the faults into problems, less those that a pitfall rule speaks for. So it comes after the rules have run.
func (r *root) refusals() profiles.Problems {
	reported := map[string]bool{}
	for _, p := range r.problems.AtLeast(diag.Warning) {
		reported[p.Rule] = true
	}
	var problems profiles.Problems
	// One edit is asked for once, though pools share the lines that they inherit, and an argument may have several conflicts.
	type edit struct {
		file, fix    string
		line, column int
	}
	asked := map[edit]bool{}
	for _, f := range r.faults {
		spokenFor := reported[pitfall.RuleFor(f.Fault)] || r.Accept[pitfall.RuleFor(f.Fault)] != ""
		if spokenFor || f.AtCreation && r.isAdopted(f.in.pool) {
			continue
		}
		p := r.refusal(f)
		if e := (edit{p.File, p.Fix, p.Line, p.Column}); !asked[e] {
			asked[e] = true
			problems = append(problems, p)
		}
	}
	return problems
}

func (r *root) refusal(f extraFault) profiles.Problem {
	const rule = "invalid-profile"
	if f.Kind == provider.Missing {
		return r.ProblemAt(f.in.extra()+"."+f.At.Path, rule, f.Message, f.Fix)
	}
	theirs, ours := f.At, f.With
	if theirs.Origin == "" {
		theirs, ours = ours, theirs
	}
	if f.Kind == provider.Conflicting && ours.Origin == "" && theirs.Origin != "" {
		message := fmt.Sprintf("the provider does not take %s together with %s, which gkeform writes", theirs.Path, ours.Path)
		return r.ProblemAt(theirs.Origin, rule, message, conflictFix(theirs.Path, ours.Path))
	}
	return r.ProblemAt(cmp.Or(theirs.Origin, f.in.extra()), rule, f.Message, f.Fix)
}

// conflictFix names the profile's key for an argument of the cluster that clashes with one of ours. A pool has no such pairs.
func conflictFix(theirs, ours string) string {
	if ours == "enable_autopilot" {
		return "remove it, or use mode: standard"
	}
	if theirs == "cluster_ipv4_cidr" { // a routes-based cluster's Pod range
		theirs = "ip_allocation_policy.cluster_ipv4_cidr_block"
	}
	if owners := keyTable().Behind("", theirs); owners != nil {
		return "remove it, and use " + diag.Or(owners)
	}
	return "remove it"
}
