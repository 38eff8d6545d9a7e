package lab

import (
	"cmp"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gkeform/gkeform/generator"
	"github.com/gkeform/gkeform/profiles"
)

// pairOption is a core option: the section that it is written in, and the entries for each of its values.
type pairOption struct {
	section string
	values  []string
}

// pairOptions has the value that goes with most others first.
var pairOptions = [...]pairOption{
	{"", []string{"mode: standard", "mode: autopilot"}},
	{"", []string{"location: europe-west1", "location: europe-west1-b"}},
	{"", []string{"", "zones: [europe-west1-b, europe-west1-c]"}},
	{"network", []string{
		"",
		"nodes_cidr: 10.16.0.0/22, pods_cidr: 10.32.0.0/16, services_cidr: 10.48.0.0/22",
		"name: shared, subnet: gke, pods_range: pods, services_range: services",
		"name: shared, subnet: gke, pods_cidr: 10.32.0.0/16, services_cidr: 10.48.0.0/22",
		"name: shared, subnet: gke",
		"name: shared, subnet: gke, host_project: example-host, pods_range: pods, services_range: services",
	}},
	{"network", []string{"", "private_nodes: false"}},
	{"network", []string{"", "dataplane: calico", "dataplane: legacy"}},
	{"network", []string{"", "intranode_visibility: true"}},
	{"control_plane", []string{
		"access: private, authorized_networks: [10.0.0.0/8]",
		"access: public, authorized_networks: {office: 203.0.113.0/24}",
		"access: dns",
	}},
	{"control_plane", []string{"", "cidr: 172.16.0.0/28", "subnet: endpoint", "subnet_cidr: 192.168.40.16/28"}},
	{"control_plane", []string{"", "global_access: true"}},
	{"", []string{"", "labels: {team: platform}"}},
	{"nodes", []string{"", "max_pods: 64"}},
	{"", []string{
		"",
		"pools: {fixed: {size: 6}}",
		"pools: {general: {}, batch: {spot: true, taints: ['workload=batch:NoSchedule'], labels: {tier: batch}, disk_gb: 50, disk_type: pd-ssd}}",
		"pools: {general: {}, gpu: {machine: g2-standard-4, gpu: {type: nvidia-l4, count: 1}, size: {min: 0, max: 3}}}",
	}},
	{"upgrades", []string{"", "channel: rapid", "channel: stable", "channel: extended"}},
	{"upgrades", []string{"", "window: {start: '03:00'}", "window: {days: [sat, sun], start: '03:00', hours: 8}"}},
	{"encryption", []string{"", "secrets_key: projects/example-dev/locations/europe-west1/keyRings/gke/cryptoKeys/secrets"}},
	{"", []string{"", "deletion_protection: false"}},
	{"", []string{"", "extra: {enable_l4_ilb_subsetting: true}"}},
}

const maxPairValues = 6

// pairRow picks a value of each option.
type pairRow [len(pairOptions)]int

// valuePair is value va of option a with value vb of a later option b.
type valuePair struct{ a, va, b, vb int }

// pairCounts says how many rows hold each pair.
type pairCounts [len(pairOptions)][maxPairValues][len(pairOptions)][maxPairValues]int

func (r pairRow) yaml() string {
	text := "name: pairs\nproject: example-dev\n"
	sections := map[string][]string{"nodes": {"service_account: nodes@example-dev.iam.gserviceaccount.com"}}
	for i, option := range pairOptions {
		if entry := option.values[r[i]]; entry != "" {
			sections[option.section] = append(sections[option.section], entry)
		}
	}
	text += strings.Join(sections[""], "\n") + "\n"
	for _, name := range []string{"network", "control_plane", "nodes", "upgrades", "encryption"} {
		if entries := sections[name]; entries != nil {
			text += name + ": {" + strings.Join(entries, ", ") + "}\n"
		}
	}
	return text
}

// refusedByRules are the pairs that load, and that a rule refuses in the output. Generating every row of the search would take minutes.
var refusedByRules = [][2]string{{"mode: autopilot", "channel: extended"}, {"access: dns", "global_access: true"}}

func (r pairRow) valid() bool {
	text := r.yaml()
	holds := func(pair [2]string) bool { return strings.Contains(text, pair[0]) && strings.Contains(text, pair[1]) }
	_, err := profiles.Parse("gkeform.yaml", []byte(text))
	return err == nil && !slices.ContainsFunc(refusedByRules, holds)
}

func (r pairRow) with(p valuePair) pairRow {
	r[p.a], r[p.b] = p.va, p.vb
	return r
}

func (r pairRow) pairs() iter.Seq[valuePair] {
	return func(yield func(valuePair) bool) {
		for a := range r {
			for b := a + 1; b < len(r); b++ {
				if !yield(valuePair{a, r[a], b, r[b]}) {
					return
				}
			}
		}
	}
}

func (c *pairCounts) of(p valuePair) *int { return &c[p.a][p.va][p.b][p.vb] }

func (c *pairCounts) add(r pairRow, n int) {
	for p := range r.pairs() {
		*c.of(p) += n
	}
}

// gain is how many more pairs are covered once next takes the place of r.
func (c *pairCounts) gain(r, next pairRow) int {
	gain := 0
	for a := range r {
		for b := range r {
			if r[a] == next[a] || b <= a && r[b] != next[b] {
				continue
			}
			lo, hi := min(a, b), max(a, b)
			if c[lo][r[lo]][hi][r[hi]] == 1 {
				gain--
			}
			if c[lo][next[lo]][hi][next[hi]] == 0 {
				gain++
			}
		}
	}
	return gain
}

func (p valuePair) String() string {
	return fmt.Sprintf("option %d %q with option %d %q", p.a, pairOptions[p.a].values[p.va], p.b, pairOptions[p.b].values[p.vb])
}

func allValuePairs() (all []valuePair) {
	for a := range pairOptions {
		for b := a + 1; b < len(pairOptions); b++ {
			for va := range pairOptions[a].values {
				for vb := range pairOptions[b].values {
					all = append(all, valuePair{a, va, b, vb})
				}
			}
		}
	}
	return all
}

// witness looks for a valid row that holds p and differs from r in at most depth other options, from first on.
func (p valuePair) witness(r pairRow, first, depth int) (pairRow, bool) {
	if r = r.with(p); r.valid() {
		return r, true
	}
	for i := first; depth > 0 && i < len(r); i++ {
		for v := 1; i != p.a && i != p.b && v < len(pairOptions[i].values); v++ {
			next := r
			next[i] = v
			if found, ok := p.witness(next, i+1, depth-1); ok {
				return found, true
			}
		}
	}
	return r, false
}

// pairwiseRows searches for a small covering set: it moves a missing pair into the
// row where that costs least, and adds a row when that stops helping.
var pairwiseRows = sync.OnceValue(func() []pairRow {
	const leastRows, patience, restSteps = 24, 150, 3 // 24 is networks times channels
	random := rand.New(rand.NewPCG(1, 1))
	witnesses := map[valuePair]pairRow{}
	possible := slices.DeleteFunc(allValuePairs(), func(p valuePair) bool {
		r, ok := p.witness(pairRow{}, 0, 1)
		witnesses[p] = r
		return !ok
	})
	var (
		rows    []pairRow
		movedAt []int
		counts  pairCounts
	)
	fewest, improvedAt := len(possible), 0
	for step := 0; ; step++ {
		missing := slices.DeleteFunc(slices.Clone(possible), func(p valuePair) bool { return *counts.of(p) > 0 })
		if len(missing) == 0 {
			return rows
		}
		if len(missing) < fewest {
			fewest, improvedAt = len(missing), step
		}
		p := missing[random.IntN(len(missing))]
		if len(rows) < leastRows || step-improvedAt > patience {
			rows, movedAt, improvedAt = append(rows, witnesses[p]), append(movedAt, step), step
			counts.add(witnesses[p], 1)
			continue
		}
		order, gains := random.Perm(len(rows)), make([]int, len(rows))
		for i, r := range rows {
			gains[i] = counts.gain(r, r.with(p))
		}
		slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(gains[j], gains[i]) })
		for _, i := range order {
			if next := rows[i].with(p); step-movedAt[i] > restSteps && next.valid() {
				counts.add(rows[i], -1)
				counts.add(next, 1)
				rows[i], movedAt[i] = next, step
				break
			}
		}
	}
})

// pairwiseProfiles returns valid profiles, the same on every run, that between them
// hold every pair of core option values that can go together.
func pairwiseProfiles() []string {
	var texts []string
	for _, r := range pairwiseRows() {
		texts = append(texts, r.yaml())
	}
	return texts
}

func TestPairwiseProfilesCoverEveryPair(t *testing.T) {
	texts := pairwiseProfiles()
	t.Logf("%d profiles", len(texts))
	if len(texts) >= 30 {
		t.Errorf("%d profiles are too many to apply", len(texts))
	}
	for _, text := range texts {
		profile, err := profiles.Parse("gkeform.yaml", []byte(text))
		if err == nil {
			_, err = generator.Generate(profile)
		}
		if err != nil {
			t.Errorf("%v\n%s", err, text)
		}
	}
	var counts pairCounts
	for _, r := range pairwiseRows() {
		counts.add(r, 1)
	}
	for i, option := range pairOptions {
		for v, entry := range option.values {
			if !slices.ContainsFunc(pairwiseRows(), func(r pairRow) bool { return r[i] == v }) {
				t.Errorf("no profile has option %d %q", i, entry)
			}
		}
	}
	// There are too many rows to try them all. A pair that is left out must be refused
	// with any two other options changed, which is one more than the search tries.
	for _, p := range allValuePairs() {
		if *counts.of(p) > 0 {
			continue
		}
		t.Logf("refused: %v", p)
		if r, ok := p.witness(pairRow{}, 0, 2); ok {
			t.Errorf("%v is not covered, yet this is valid:\n%s", p, r.yaml())
		}
	}
}
