package profiles

import (
	"reflect"
	"slices"

	"github.com/gkeform/gkeform/internal/diag"
	"github.com/gkeform/gkeform/internal/provider"
	"github.com/gkeform/gkeform/internal/textfile"
	"github.com/gkeform/gkeform/internal/yamltree"
)

// FileName is the usual name of a profile.
const FileName = "gkeform.yaml"

// MaxBytes is the size limit of a profile.
const MaxBytes = textfile.MiB

// maxValues bounds a profile after its aliases are expanded.
const maxValues = 100_000

// Load reads and checks a profile. If it is invalid, the error is Problems.
func Load(path string) (*Profile, error) {
	data, err := textfile.ReadFile(path, MaxBytes)
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// Parse is Load for text in memory. Problems carry name as their file.
func Parse(name string, data []byte) (*Profile, error) {
	tree, problems := yamltree.Parse(name, data, yamltree.Limits{Bytes: MaxBytes, Values: maxValues})
	if tree == nil {
		return nil, problems.Err()
	}
	if tree.Kind != yamltree.Map {
		return nil, Problems{diag.New(tree.Pos, invalid, "a profile is a map of keys, and this is "+tree.Kind.String(),
			"start with name, project, location and mode, each as key: value on a line of its own")}
	}
	p, more := resolve(tree)
	if err := append(problems, more...).Err(); err != nil {
		return nil, err
	}
	return p, nil
}

// resolve turns a tree into a checked profile with its defaults.
func resolve(tree *yamltree.Node) (*Profile, Problems) {
	p := &Profile{origins: origins{"": {tree.Pos, tree.Pos}}}
	r := newReport(p)
	r.decode(r.inherit(tree), reflect.ValueOf(p).Elem(), "", field{})
	p.deriveDefaults()
	r.check()
	return p, r.problems
}

// inherit adds the default pool, and moves the pool keys under nodes into each pool.
func (r *report) inherit(tree *yamltree.Node) *yamltree.Node {
	nodes, pools := tree.Get("nodes"), tree.Get("pools")
	own, poolKeys := keysOf(reflect.TypeFor[Nodes]()), keysOf(reflect.TypeFor[Pool]())
	shared := &yamltree.Node{Kind: yamltree.Map}
	var moved []string
	if nodes != nil {
		for _, e := range nodes.Entries {
			if slices.Contains(poolKeys, e.Key) && e.Key != "max_pods" { // that one is the cluster's default
				shared.Entries = append(shared.Entries, e)
			}
			if slices.Contains(poolKeys, e.Key) && !slices.Contains(own, e.Key) {
				moved = append(moved, e.Key)
				r.profile.origins["nodes."+e.Key] = origin{e.Pos, e.Value.Pos}
			}
		}
	}
	autopilot := sameWord(tree.Get("mode").String(), string(Autopilot))
	out := tree.Without()
	for i, e := range out.Entries {
		if e.Key == "nodes" {
			out.Entries[i].Value = e.Value.Without(moved...)
		}
	}
	if autopilot {
		for _, key := range moved {
			r.pitfall("autopilot-node-config", "nodes."+key, "Autopilot chooses its own nodes, so it cannot honour nodes."+key,
				"remove it and ask for what you need in your Pods' specs, or set mode: standard")
		}
		return out
	}
	entry := yamltree.Entry{Key: "pools", Pos: tree.Pos}
	if at := slices.IndexFunc(out.Entries, func(e yamltree.Entry) bool { return e.Key == "pools" }); at >= 0 {
		entry = out.Entries[at]
	}
	if pools == nil {
		pools = &yamltree.Node{Kind: yamltree.Map, Pos: entry.Pos, Entries: []yamltree.Entry{
			{Key: "general", Pos: entry.Pos, Value: &yamltree.Node{Pos: entry.Pos}},
		}}
	}
	entry.Value = pools.Without()
	for i, e := range entry.Value.Entries {
		if e.Value.Kind == yamltree.Null {
			e.Value = &yamltree.Node{Kind: yamltree.Map, Pos: e.Pos}
		}
		entry.Value.Entries[i].Value = yamltree.Merge(shared, e.Value)
	}
	out = out.Without("pools")
	out.Entries = append(out.Entries, entry)
	return out
}

// deriveDefaults fills in the defaults that depend on other keys.
func (p *Profile) deriveDefaults() {
	fill := func(value *string, fallback string) {
		if *value == "" {
			*value = fallback
		}
	}
	if n := &p.Network; n.Created() {
		fill(&n.NodesCIDR, "10.0.0.0/20")
		fill(&n.PodsCIDR, "10.4.0.0/14")
		fill(&n.ServicesCIDR, "10.8.0.0/20")
		if c := &p.ControlPlane; c.Access == AccessPrivate && len(c.AuthorizedNetworks) == 0 {
			c.AuthorizedNetworks = AuthorizedNetworks{{Name: "nodes", Range: n.NodesCIDR}}
		}
	}
	if p.Mode == Autopilot && !p.Given("network.intranode_visibility") {
		p.Network.IntranodeVisibility = true
	}
	if state := p.Terraform.State; state != nil {
		fill(&state.Prefix, "gke/"+p.Name)
	}
	if w := p.Upgrades.Window; w != nil && !p.Given("upgrades.window.hours") {
		w.Hours = max(leastWindowHours, (leastWeeklyHours+w.daysAWeek()-1)/w.daysAWeek())
	}
	for name, pool := range p.Pools {
		if pool.GPU != nil && !p.Given("pools."+name+".gpu.count") {
			builtIn, _ := provider.BuiltInGPU(pool.Machine)
			pool.GPU.Count = max(builtIn.Count, 1)
		}
	}
}
