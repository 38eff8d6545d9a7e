package lab

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// prediction is the answer of one run of gkeform diff.
type prediction struct {
	command string
	status  int
	Changes []predictedChange `json:"changes"`
}

type predictedChange struct {
	Address  string   `json:"address"`
	Verdict  string   `json:"verdict"`
	Module   string   `json:"module"`
	VarFiles []string `json:"var_files"`
}

func (c predictedChange) fullAddress() string {
	return strings.TrimPrefix(c.Module+"."+c.Address, ".")
}

// holdsFor reports whether the change is one of the deployment with this variable file, or with none.
func (c predictedChange) holdsFor(varFile string) bool {
	return len(c.VarFiles) == 0 || slices.ContainsFunc(c.VarFiles, func(f string) bool { return path.Base(f) == path.Base(varFile) })
}

var (
	moduleCall = regexp.MustCompile(`^(module\.[\w-]+(\[[^\]]*\])?\.?)+$`)
	moduleKey  = regexp.MustCompile(`(module\.[\w-]+)\[[^\]]*\]`)
)

// covers reports whether the change speaks for a resource instance. An address without a key stands for every instance.
func (c predictedChange) covers(instance string) bool {
	address := c.fullAddress()
	if c.Address == "terraform" || strings.HasPrefix(c.Address, "provider.") {
		return c.Verdict == "unknown" && (c.Module == "" || isWithin(instance, c.Module))
	}
	if moduleCall.MatchString(address) && !slices.Contains([]string{"unknown", "destroy", "create"}, c.Verdict) {
		return false
	}
	return isWithin(instance, address) || isWithin(moduleKey.ReplaceAllString(instance, "$1"), address)
}

func isWithin(instance, address string) bool {
	return instance == address || strings.HasPrefix(instance, address+".") || strings.HasPrefix(instance, address+"[")
}

func (p prediction) has(verdicts ...string) bool {
	return slices.ContainsFunc(p.Changes, func(c predictedChange) bool { return slices.Contains(verdicts, c.Verdict) })
}

func (p prediction) String() string {
	text := fmt.Sprintf("%s (exit status %d):\n", p.command, p.status)
	for _, c := range p.Changes {
		text += fmt.Sprintf("  %s %s\n", c.Verdict, c.fullAddress())
	}
	return text
}

// inert stands for a planned action that does nothing to the live resource.
const inert = "inert"

// enough lists the verdicts that are no milder than each action of a plan.
var enough = map[string][]string{
	"delete":  {"destroy", "unknown"},
	"replace": {"destroy", "replace", "unknown"},
	"update":  {"destroy", "replace", "fails", "unknown", "rolls-nodes", "update"},
	"create":  {"destroy", "replace", "fails", "unknown", "rolls-nodes", "update", "create"},
	inert:     {"destroy", "replace", "fails", "unknown", "rolls-nodes", "update", "create", "no-effect"},
}

// needsNoVerdict lists the actions that change only the state.
var needsNoVerdict = []string{"noop", "read", "move", "import", "remove", "forget"}

// planOutcome is what the real plan does, or why it fails.
type planOutcome struct {
	actions Actions
	failure error
}

func (o planOutcome) harmless() bool {
	actions := slices.Collect(maps.Values(o.actions))
	return o.failure == nil && !slices.Contains(actions, "delete") && !slices.Contains(actions, "replace")
}

func (o planOutcome) String() string {
	if o.failure != nil {
		return fmt.Sprintf("the plan fails: %v\n", o.failure)
	}
	text := "the plan:\n"
	for _, address := range slices.Sorted(maps.Keys(o.actions)) {
		text += fmt.Sprintf("  %s %s\n", o.actions[address], address)
	}
	return text
}

// understated returns what the plan does and the prediction is milder about.
func (p prediction) understated(plan planOutcome) (missed []string) {
	if plan.failure != nil {
		if p.status != 1 && !p.has("unknown") {
			missed = append(missed, "the failure")
		}
		return missed
	}
	for _, address := range slices.Sorted(maps.Keys(plan.actions)) {
		action := plan.actions[address]
		suffices := func(c predictedChange) bool { return c.covers(address) && slices.Contains(enough[action], c.Verdict) }
		if !slices.Contains(needsNoVerdict, action) && !slices.ContainsFunc(p.Changes, suffices) {
			missed = append(missed, action+" "+address)
		}
	}
	return missed
}

// The judge must be able to pass and to fail.
func TestJudgeOfPredictions(t *testing.T) {
	const cluster = "google_container_cluster.this"
	replaced := planOutcome{actions: Actions{"module.shop[0]." + cluster: "replace", "data.google_project.this": "read"}}
	failed := planOutcome{failure: errors.New("a module argument is missing")}
	for _, c := range []struct {
		change predictedChange
		status int
		plan   planOutcome
		milder bool
	}{
		{predictedChange{Module: "module.shop", Address: cluster, Verdict: "replace"}, 1, replaced, false},
		{predictedChange{Module: "module.shop[0]", Address: cluster, Verdict: "unknown"}, 0, replaced, false},
		{predictedChange{Module: "module.shop[1]", Address: cluster, Verdict: "replace"}, 1, replaced, true},
		{predictedChange{Module: "module.shop", Address: cluster, Verdict: "fails"}, 1, replaced, true},
		{predictedChange{Address: cluster, Verdict: "replace"}, 1, replaced, true},
		{predictedChange{Address: "module.shop", Verdict: "unknown"}, 0, replaced, false},
		{predictedChange{Address: "module.sho", Verdict: "unknown"}, 0, replaced, true},
		{predictedChange{Address: "provider.google", Verdict: "unknown"}, 0, replaced, false},
		{predictedChange{Address: "main.tf", Verdict: "unknown"}, 0, replaced, true},
		{predictedChange{Address: "module.shop", Verdict: "fails"}, 1, failed, false},
		{predictedChange{Address: cluster, Verdict: "update"}, 0, failed, true},
	} {
		p := prediction{status: c.status, Changes: []predictedChange{c.change}}
		if missed := p.understated(c.plan); (len(missed) > 0) != c.milder {
			t.Errorf("%+v misses %q of %v", c.change, missed, c.plan)
		}
	}
	prod := predictedChange{VarFiles: []string{"envs/prod.tfvars"}}
	if !prod.holdsFor("prod.tfvars") || prod.holdsFor("") || !(predictedChange{VarFiles: []string{""}}).holdsFor("") {
		t.Error("var_files selects the wrong deployments")
	}
}
