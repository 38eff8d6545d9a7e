package codegen

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gkeform/gkeform/internal/gke"
	"github.com/gkeform/gkeform/internal/terraform/provider"
	"github.com/gkeform/gkeform/internal/terraform/tf"
	"github.com/gkeform/gkeform/internal/text/diag"
	"github.com/gkeform/gkeform/profiles"
)

// profileAdvice is the id of a note on a valid profile that no pitfall covers.
const profileAdvice = "profile-advice"

// adviseOnIdleAccelerators points out the accelerators that a pool holds only because size.min defaults to 1.
// No rule can: the output does not tell a default from a choice.
func (r *root) adviseOnIdleAccelerators() {
	const rule = "accelerator-pool-defaults"
	for name, pool := range r.Pools {
		machine, size := gke.FindMachine(pool.Machine), "pools."+name+".size"
		accelerated := pool.GPU != nil || machine.HasGPUs() || machine.TPU != ""
		if !accelerated || pool.Size.Fixed != nil || pool.Size.Min == 0 || r.Given(size+".min") || r.Adopts(name) || r.Accept[rule] != "" {
			continue
		}
		_, zones := r.ZonesOf(pool)
		r.advise(size, rule,
			fmt.Sprintf("the accelerator pool %s starts with %s and never scales to zero, because size.min is 1 by default",
				name, diag.Count(pool.Size.PerZone(zones)*zones, "node")),
			"write size: {min: 0} to pay only while Pods need it, or write the minimum that you mean")
	}
}

// adviseOnAdoptedLimits points out the one default that an adopted pool can get: the provider sets both limits at once.
func (r *root) adviseOnAdoptedLimits() {
	for name, pool := range r.Pools {
		size := "pools." + name + ".size"
		if r.Adopts(name) && r.Chosen(size+".min") != r.Chosen(size+".max") {
			limit := func(key string, n int) string { return cmp.Or(r.expressionAt(size+key), strconv.Itoa(n)) }
			r.advise(size, profileAdvice,
				fmt.Sprintf("the adopted pool %s gets a default for its other limit, so it will have %s to %s nodes",
					name, limit(".min", pool.Size.Min), limit(".max", pool.Size.Max)),
				"write both min and max")
		}
	}
}

func (r *root) advise(key, rule, message, fix string) {
	p := r.ProblemAt(key, rule, message, fix)
	p.Severity, p.Advice = diag.Note, true
	r.problems = append(r.problems, p)
}

// adviseOnVersions points out keys that do less than they seem to.
func (r *root) adviseOnVersions() {
	if r.Upgrades.Channel == profiles.NoChannel && r.Adopted == nil { // GKE's page "About release channels", October 2026
		r.advise("upgrades.channel", profileAdvice, "GKE has deprecated clusters with no channel, and plans to end them on 2027-06-14",
			"use a channel, and hold upgrades back with upgrades.exclusions")
	}
	for name, pool := range r.Pools {
		if pool.Version != "" && !keepsVersion(pool) {
			r.advise("pools."+name+".version", profileAdvice, "a pool starts with this version, and a later change to it upgrades nothing",
				"to upgrade through the profile, write a whole version such as 1.35.1-gke.1000, and auto_upgrade: false")
		}
	}
}

// adviseOnOverriddenKeys points out each key that is written in vain, because extra has its argument too.
func (r *root) adviseOnOverriddenKeys(res resource, path string, written, given []provider.Setting) {
	for _, g := range given {
		argument := strings.TrimPrefix(path+"."+g.Name, ".")
		at := slices.IndexFunc(written, func(w provider.Setting) bool { return w.Name == g.Name })
		a, _ := provider.Lookup(res.kind + "." + argument)
		switch {
		case at < 0, a.Kind == provider.Map: // maps are merged
		case !a.IsBlock() && r.holdsReference(g.Origin): // the field then only gives the checks a value
		case a.Kind == provider.Block:
			r.adviseOnOverriddenKeys(res, argument, written[at].Inside, g.Inside)
		case a.Kind == provider.Blocks || !sameSetting(written[at], g):
			owners := keyTable().Owners(res.pool, argument)
			if owner := slices.IndexFunc(owners, r.Chosen); owner >= 0 && (r.Adopted != nil || a.Kind != provider.Blocks) {
				r.advise(owners[owner], profileAdvice, fmt.Sprintf("extra has %s too, and wins over %s", argument, owners[owner]),
					"take it out of "+res.extra()+", unless you mean that")
			}
		}
	}
}

func sameSetting(a, b provider.Setting) bool {
	return a.Text == b.Text && a.Expression == b.Expression && slices.EqualFunc(a.Inside, b.Inside, sameSetting)
}

// adviseOnSiblings points out what every adopted pool has, and a new one lacks.
func (r *root) adviseOnSiblings() {
	if r.Adopted == nil {
		return
	}
	var old []profiles.Pool
	for name, pool := range r.Pools {
		if r.Adopts(name) {
			old = append(old, pool)
		}
	}
	for name, pool := range r.Pools {
		if r.Adopts(name) || len(old) == 0 {
			continue
		}
		var lacking []string
		for _, trait := range r.traits(old[0]) {
			lacks := func(p profiles.Pool) bool { return !slices.Contains(r.traits(p), trait) }
			if lacks(pool) && !slices.ContainsFunc(old, lacks) {
				lacking = append(lacking, trait)
			}
		}
		if len(lacking) > 0 {
			r.advise("pools."+name, profileAdvice, "every adopted pool has "+diag.And(lacking)+", and the new pool "+name+" does not",
				"copy that to it if a policy or a firewall rule relies on it")
		}
	}
}

// traits names the settings of a pool that policies and firewall rules go by.
func (r *root) traits(pool profiles.Pool) []string {
	var traits []string
	for _, tag := range pool.Tags {
		traits = append(traits, "the tag "+tf.Readable(tag))
	}
	for _, name := range []string{"boot_disk_kms_key", "confidential_nodes", "enable_confidential_storage", "resource_manager_tags"} {
		if _, has := pool.Extra["node_config"].Map[name]; has || name == "boot_disk_kms_key" && r.Encryption.BootDiskKey != "" {
			traits = append(traits, "node_config."+name)
		}
	}
	return traits
}

// adviseOnMetadataServer points out the adopted pools whose Pods would not get the identities that the profile grants to.
func (r *root) adviseOnMetadataServer() {
	for name, pool := range r.Pools {
		_, inExtra := pool.Extra["node_config"].Map["workload_metadata_config"]
		if len(r.WorkloadIdentity) > 0 && r.Adopts(name) && pool.WorkloadMetadata == "" && !inExtra {
			r.advise("pools."+name, profileAdvice, "Pods on the adopted pool "+name+" get their own identity only from GKE's metadata server",
				"write workload_metadata: gke_metadata, which recreates its nodes, if such Pods are to run there")
		}
	}
}
