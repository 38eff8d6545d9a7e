package adopt

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gkeform/gkeform/internal/gke"
	"github.com/gkeform/gkeform/internal/parallel"
	"github.com/gkeform/gkeform/internal/terraform/provider"
	"github.com/gkeform/gkeform/internal/terraform/tf"
	"github.com/gkeform/gkeform/internal/terraform/tfstate"
	"github.com/gkeform/gkeform/internal/text/diag"
	"github.com/gkeform/gkeform/internal/text/yamltree"
	"github.com/gkeform/gkeform/profiles"
)

// stored is a cluster in a state, with all that moves with it.
type stored struct {
	cluster tfstate.Resource
	pools   []tfstate.Resource
	*live
	surroundings
}

func readState(name string, data []byte, options Options) ([]Result, error) {
	pos := diag.Pos{Source: &diag.Source{Name: name}, Line: 1, Column: 1} // with no text, no secret can be quoted
	state, fault := tfstate.Read(data)
	if fault != nil {
		pos.Line = fault.Line
		return nil, diag.List{problemAt(pos, fault.Cause, fault.Fix)}
	}
	resources := state.Managed
	clusters := clustersOf(resources)
	if len(clusters) == 0 {
		return nil, diag.List{problemAt(pos, "the state holds no "+provider.Cluster, "give the state of the root, or the workspace, that made the cluster")}
	}
	if clusters = slices.DeleteFunc(clusters, options.generated); len(clusters) == 0 {
		return nil, diag.List{problemAt(pos, "gkeform already writes each cluster in this state", "edit its "+profiles.FileName+", and run gkeform generate")}
	}
	references := surround(clusters, resources)
	var problems diag.List
	var results []Result
	var places []place
	for _, s := range parallel.Map(clusters, func(s *stored) *stored { return s.read(pos, references) }) {
		results, places, problems = append(results, s.result), append(places, s.place), append(problems, s.problems...)
	}
	if len(problems) == 0 {
		problems = nameFolders(results, places, slices.Repeat([]diag.Pos{pos}, len(places)))
	}
	if len(problems) > 0 {
		return nil, problems.Err()
	}
	blocks := map[string]bool{}
	for _, r := range resources {
		blocks[rootBlock(r)] = true
	}
	for i, s := range clusters {
		results[i].Folder = strings.ReplaceAll(results[i].Folder, ".", "_")
		for blocks["module."+results[i].Folder] || options.Taken != nil && options.Taken(results[i].Folder) {
			results[i].Folder += "_cluster"
		}
		if err := s.move(&results[i]); err != nil {
			return nil, err
		}
	}
	results[0].Move.Root = slices.Sorted(maps.Keys(blocks))
	return results, nil
}

// rootBlock returns the block of the root that a resource comes from: its own, or a module call.
func rootBlock(r tfstate.Resource) string {
	return strings.Join(strings.SplitN(r.Block(), ".", 3)[:2], ".")
}

// generated reports whether a cluster has moved in already.
func (o Options) generated(s *stored) bool {
	call := strings.TrimPrefix(tfstate.WithoutKeys(s.cluster.Module), "module.")
	return o.Generated != nil && s.cluster.Name == "this" && o.Generated(call)
}

// placeOf returns where a cluster, or a pool's cluster, is. The id has it even if a sensitive variable gave it.
func placeOf(r tfstate.Resource) place {
	id := r.Values().Get("id")
	name := r.Values().Get("name")
	if r.Type == provider.NodePool {
		name = lastSegment(r.Values().Get("cluster"))
	}
	return place{
		project:  cmp.Or(segment(id, "projects"), r.Values().Get("project")),
		location: cmp.Or(segment(id, "locations"), r.Values().Get("location")),
		name:     cmp.Or(segment(id, "clusters"), name),
	}
}

func clustersOf(resources []tfstate.Resource) []*stored {
	var clusters []*stored
	pools := map[place][]tfstate.Resource{}
	for _, r := range resources {
		if r.Type == provider.NodePool {
			pools[placeOf(r)] = append(pools[placeOf(r)], r)
		}
	}
	for _, r := range resources {
		if r.Type == provider.Cluster {
			clusters = append(clusters, &stored{cluster: r, pools: pools[placeOf(r)]})
		}
	}
	return clusters
}

// notManaged lists, for each type, the arguments that say where a resource is, keep their value when left out, or tell of its creation.
var notManaged = map[string][]string{
	provider.Cluster: {
		"id", "name", "project", "location", "timeouts", "node_config", "node_pool", "node_version", "initial_node_count", "master_auth", "cluster_ipv4_cidr",
		"logging_service", "monitoring_service", "enterprise_config", "remove_default_node_pool", "control_plane_endpoints_config.dns_endpoint_config.endpoint",
	},
	provider.NodePool: {"id", "name", "name_prefix", "project", "location", "timeouts", "cluster", "version", "initial_node_count"},
}

func (s *stored) read(pos diag.Pos, references map[string]string) *stored {
	s.live = &live{pos: pos, place: placeOf(s.cluster), pools: map[string]arguments{}, more: map[string]settings{}, references: references}
	l, values := s.live, s.cluster.Values()
	l.cluster = l.fromState(values, provider.Cluster, "")
	if l.cluster.text("subnetwork") == "" {
		l.fail("the cluster "+diag.Quote(l.name)+" has no subnet in the state", "refresh the state; a cluster in a legacy network cannot be described")
		return s
	}
	if l.cluster.text("private_cluster_config.master_ipv4_cidr_block") != "" { // the subnet is then GKE's own
		l.cluster.drop("private_cluster_config.private_endpoint_subnetwork")
	}
	l.readRanges(values.Get("networking_mode") != "ROUTES" && l.cluster.has("ip_allocation_policy"))
	l.tidyCluster()
	l.leaveOutRefused(pos, l.cluster, provider.Cluster)
	if values.Get("remove_default_node_pool") == "true" {
		l.withhold("remove_default_node_pool", "The state has remove_default_node_pool = true, which the generated code leaves out: that node pool is gone.\n"+
			"Without this entry, the plan shows an update of the cluster.")
	}
	l.ignoreWithheld("", provider.Cluster)
	var more settings
	more.text("terraform.layout", string(profiles.LayoutModule))
	l.more[""] = append(more, l.more[""]...)

	for _, pool := range s.pools {
		if strings.Contains(pool.Values().Get("cluster"), "/") {
			l.withhold("cluster", "The state has the cluster's id in this argument, and the generated code uses the cluster's name.\n"+
				"Without this entry, Terraform replaces the node pool.")
		}
		l.readStoredPool(pool.Values())
	}
	for _, inline := range values.Map["node_pool"].List {
		name := inline.Get("name")
		removed := name == "default-pool" && values.Get("remove_default_node_pool") == "true"
		if l.pools[name] != nil || l.autopilot() || removed || strings.HasPrefix(name, "nap-") {
			continue
		}
		l.readStoredPool(inline)
		l.notices = append(l.notices, "The pool "+name+" has no resource of its own, so it is imported. If another state manages it, "+
			"take it out of the profile and delete its import block.")
		l.dropWhatGKEAdds(name, l.pools[name])
	}
	l.finish()
	return s
}

func (l *live) readStoredPool(values tfstate.Value) {
	name, before := values.Get("name"), len(l.lost)
	if !gke.IsName(name, gke.LongestPoolName) || l.pools[name] != nil {
		l.fail("a pool of "+diag.Quote(l.name)+" is in the state twice, or has no valid name", "check that the state is unedited")
	}
	pool := l.fromState(values, provider.NodePool, "")
	if pool.has("autoscaling") {
		pool.drop("node_count")
	}
	l.tidyPool(pool)
	l.leaveOutRefused(l.pos, pool, provider.NodePool)
	l.ignoreWithheld(name, provider.NodePool)
	for i := before; i < len(l.lost); i++ {
		l.lost[i] = "pool " + name + ", " + l.lost[i]
	}
	l.pools[name] = pool
}

const keepsStateValue = "Without this entry, Terraform plans to remove or reset the value."

// ignoreWithheld has Terraform keep the state's value of each argument that the profile leaves out.
// A comment above each entry says why the entry is there.
func (l *live) ignoreWithheld(pool, resourceType string) {
	reasons := map[string][]string{}
	for _, w := range l.withheld {
		path := w.path
		for _, err := tf.IgnoredArgument(resourceType, path); err != nil && strings.Contains(path, "."); _, err = tf.IgnoredArgument(resourceType, path) {
			path = path[:strings.LastIndexByte(path, '.')] // it is inside a block that can repeat
		}
		if !slices.Contains(reasons[path], w.reason) {
			reasons[path] = append(reasons[path], w.reason)
		}
	}
	var entries []yamltree.Doc
	for _, path := range slices.Sorted(maps.Keys(reasons)) {
		entries = append(entries, yamltree.Text(path).CommentAbove(strings.Join(reasons[path], "\n")))
	}
	var more settings
	if len(entries) > 0 {
		more.add("lifecycle.ignore_changes", yamltree.NewList(entries...).Block())
	}
	l.more[pool], l.withheld = more, nil
}

// fromState converts the attributes of a resource, or of the block at path in it.
func (l *live) fromState(values tfstate.Value, resourceType, path string) arguments {
	out := arguments{}
	for _, name := range slices.Sorted(maps.Keys(values.Map)) {
		v, at := values.Map[name], strings.TrimPrefix(path+"."+name, ".")
		a, known := provider.Lookup(resourceType + "." + at)
		switch {
		case v.IsNull(), a.Is(provider.ReadOnly), slices.Contains(notManaged[resourceType], at), a.IsBlock() && len(v.List) == 0:
		case at == "deletion_policy" && v.Text == "DELETE", at == "deletion_protection" && v.Text == "true": // the defaults
		case !known:
			if _, once := provider.HistoryOf(resourceType + "." + at); once && saysSomething(plainValue(v)) {
				l.lost = append(l.lost, diag.Printable(at)+": the google provider has no such argument; it stays as it is")
			}
		case !a.Since.IsZero() && (a.Is(provider.Computed) || !saysSomething(plainValue(v))):
		case a.Kind == provider.Block && !v.Sensitive && !v.List[0].Sensitive:
			out[name] = block(l.fromState(v.List[0], resourceType, at))
		case v.HoldsSensitive() && at != "network" && at != "subnetwork" || holdsKey(v):
			l.withhold(at, "The state has a sensitive value in "+at+", which is not copied into the profile.\n"+keepsStateValue)
			l.lost = append(l.lost, fmt.Sprintf("%s: it is sensitive, so it is not copied; it is under lifecycle.ignore_changes", at))
		case a.Kind == provider.Blocks:
			list := argument{}
			for _, item := range v.List {
				list.List = append(list.List, block(l.fromState(item, resourceType, at)))
			}
			out[name] = list
		case v.Text != "" || v.List != nil || v.Map != nil || a.Is(provider.Required):
			out[name] = plainValue(v)
		}
	}
	return out
}

func plainValue(v tfstate.Value) argument {
	out := text(v.Text)
	if v.List != nil {
		out.List = make([]argument, len(v.List))
	}
	for i, item := range v.List {
		out.List[i] = plainValue(item)
	}
	if v.Map != nil {
		out.Map = profiles.Arguments{}
	}
	for key, item := range v.Map {
		out.Map[key] = plainValue(item)
	}
	return out
}

func holdsKey(v tfstate.Value) bool {
	return strings.Contains(v.Text, "-----BEGIN") || slices.ContainsFunc(v.List, holdsKey) || slices.ContainsFunc(slices.Collect(maps.Values(v.Map)), holdsKey)
}
