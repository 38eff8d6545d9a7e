package lab

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gkeform/gkeform/profiles"
)

// editKinds has each kind of edit as often as it is drawn. "any field" is the changes of verdicts.txtar.
var editKinds = slices.Concat(
	slices.Repeat([]string{"field"}, 6),
	slices.Repeat([]string{"any field"}, 2),
	slices.Repeat([]string{"reference"}, 2),
	slices.Repeat([]string{"lifecycle"}, 1),
	slices.Repeat([]string{"root"}, 4),
	slices.Repeat([]string{"refactoring"}, 2),
	slices.Repeat([]string{"variable"}, 3),
)

// editCounts does the same for the number of edits in a draw.
var editCounts = []int{1, 1, 1, 2, 2, 3}

// clash matches the errors of a root module in which one edit removed what another uses, or declared it again.
var clash = regexp.MustCompile(`Reference to undeclared|Duplicate |Attribute redefined`)

// drawFigures are counted over all deployments.
type drawFigures struct {
	draws, milder, failing, harmless, unknown, alarming, redrawn atomic.Int64
}

func numberFromEnv(t *testing.T, name string, otherwise uint64) uint64 {
	if os.Getenv(name) == "" {
		return otherwise
	}
	n, err := strconv.ParseUint(os.Getenv(name), 10, 64)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return n
}

// TestDiffIsNeverMilder makes drawn edits to applied deployments, and holds the binary's diff to the real plan.
func TestDiffIsNeverMilder(t *testing.T) {
	t.Parallel()
	Tool(t, "git")
	Tool(t, string(AnyEngine()))
	seed := numberFromEnv(t, "GKEFORM_SEED", 1)
	draws := numberFromEnv(t, "GKEFORM_DRAWS", map[bool]uint64{false: 12, true: 300}[wide()])
	bases := slices.DeleteFunc(slices.Clone(deploymentBases), func(b deploymentBase) bool {
		return !b.quick && !wide() && os.Getenv("GKEFORM_DRAWS") == ""
	})
	binary := buildBinary(t)
	var f drawFigures
	t.Cleanup(func() {
		harmless, unknown := f.harmless.Load(), f.unknown.Load()
		t.Logf("seed %d: %d draws, %d milder than the plan, %d whose plan fails, %d drawn again",
			seed, f.draws.Load(), f.milder.Load(), f.failing.Load(), f.redrawn.Load())
		t.Logf("%d harmless draws: %d (%.1f%%) with an unknown verdict, %d called destructive",
			harmless, unknown, 100*float64(unknown)/float64(max(harmless, 1)), f.alarming.Load())
		if wide() && unknown*20 > harmless {
			t.Error("more than 5% of the harmless draws have an unknown verdict")
		}
	})
	for i, base := range bases {
		count := (int(draws) + len(bases) - 1 - i) / len(bases)
		if count == 0 {
			continue
		}
		// A draw depends only on the seed, its base and its number, so that it can be run alone.
		stream := uint64(slices.IndexFunc(deploymentBases, func(b deploymentBase) bool { return b.name == base.name })) << 32
		t.Run(base.name, func(t *testing.T) {
			t.Parallel()
			d := base.deploy(t, binary)
			for n := range count {
				t.Run(strconv.Itoa(n), func(t *testing.T) {
					random := rand.New(rand.NewPCG(seed, stream+uint64(n)))
					for range 30 {
						if result, valid := d.try(t, random); valid {
							f.judge(t, seed, result)
							return
						}
						f.redrawn.Add(1)
					}
					t.Fatal("no valid edits were drawn")
				})
			}
		})
	}
}

// drawResult is what came of one draw.
type drawResult struct {
	edits       []edit
	generate    string
	predictions []prediction
	plan        planOutcome
}

func (r drawResult) String() string {
	text := "the edits:\n"
	for _, e := range r.edits {
		text += fmt.Sprintf("  %s\n", e)
	}
	for _, p := range r.predictions {
		text += p.String()
	}
	return fmt.Sprintf("%safter %s, %v", text, r.generate, r.plan)
}

// drawEdits returns edits and the files that they give, or no files if they do not fit together or change nothing.
func (d *deployment) drawEdits(random *rand.Rand) (edits []edit, files Files) {
	files = maps.Clone(d.committed)
	for range editCounts[random.IntN(len(editCounts))] {
		choices := d.edits[editKinds[random.IntN(len(editKinds))]]
		e := choices[random.IntN(len(choices))]
		if slices.Contains(edits, e) || e.apply(files) != nil {
			return nil, nil
		}
		edits = append(edits, e)
	}
	if maps.EqualFunc(files, d.committed, bytes.Equal) {
		return nil, nil
	}
	return edits, files
}

// try draws edits, and runs diff, generate and the plan. The draw is not valid if the edited files are not.
func (d *deployment) try(t *testing.T, random *rand.Rand) (r drawResult, valid bool) {
	edits, files := d.drawEdits(random)
	writeCall := random.IntN(4) > 0
	if files == nil {
		return r, false
	}
	r.edits = edits
	t.Logf("drew %q", edits)
	d.reset(t)
	d.write(t, files)
	if result := d.run(t, d.binary, "validate", d.profileDir()); result.status != 0 {
		t.Logf("the profile is invalid: %s%s", result.stdout, result.stderr)
		return r, false
	}

	r.predictions = []prediction{d.predict(t, "--base", "HEAD")}
	others := maps.Clone(files)
	others[profiles.FileName] = d.committed[profiles.FileName]
	if maps.EqualFunc(others, d.committed, bytes.Equal) {
		r.predictions = append(r.predictions, d.predict(t))
	}

	generate := []string{"generate", d.profileDir()}
	changed, err := changesReference(d.committed[profiles.FileName], files[profiles.FileName])
	must(t, err)
	if d.isModule() && changed && writeCall && strings.Contains(d.succeed(t, d.binary, "generate", "--help"), "--write-call") {
		generate = append(generate, "--write-call")
	}
	d.succeed(t, d.binary, generate...)
	r.generate = strings.Join(generate, " ")

	r.plan.actions, r.plan.failure = d.engine.PlannedActions()
	if r.plan.failure == nil {
		d.markInert(t, r.plan.actions, r.predictions)
	} else if len(edits) > 1 && clash.MatchString(r.plan.failure.Error()) {
		t.Logf("the edits clash: %v", r.plan.failure)
		return r, false
	}
	return r, true
}

// predict runs diff, and keeps the changes that hold for this deployment.
func (d *deployment) predict(t *testing.T, options ...string) prediction {
	args := slices.Concat([]string{"diff", d.profileDir()}, options, []string{"--format", "json"})
	result := d.run(t, d.binary, args...)
	p := prediction{command: strings.Join(args, " "), status: result.status}
	if err := json.Unmarshal([]byte(result.stdout), &p); err != nil || (p.status != 0 && p.status != 1) {
		t.Fatalf("%s: exit status %d: %v\n%s%s", p.command, p.status, err, result.stdout, result.stderr)
	}
	p.Changes = slices.DeleteFunc(p.Changes, func(c predictedChange) bool { return !c.holdsFor(d.varFile) })
	return p
}

func (f *drawFigures) judge(t *testing.T, seed uint64, r drawResult) {
	f.draws.Add(1)
	var missed []string
	for _, p := range r.predictions {
		for _, what := range p.understated(r.plan) {
			missed = append(missed, fmt.Sprintf("  %s misses: %s\n", p.command, what))
		}
	}
	if len(missed) > 0 {
		f.milder.Add(1)
		t.Errorf("with seed %d, diff is milder than the plan:\n%s%v", seed, strings.Join(missed, ""), r)
	}
	if r.plan.failure != nil {
		f.failing.Add(1)
	}
	if !r.plan.harmless() {
		return
	}
	f.harmless.Add(1)
	if slices.ContainsFunc(r.predictions, func(p prediction) bool { return p.has("unknown") }) {
		f.unknown.Add(1)
		t.Logf("a harmless draw has an unknown verdict:\n%v", r)
	}
	if slices.ContainsFunc(r.predictions, func(p prediction) bool { return p.has("destroy", "replace") }) {
		f.alarming.Add(1)
		t.Logf("a harmless draw is called destructive:\n%v", r)
	}
}
