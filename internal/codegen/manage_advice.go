package codegen

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/gkeform/gkeform/internal/terraform/tf"
	"github.com/gkeform/gkeform/internal/text/diag"
	"github.com/gkeform/gkeform/profiles"
)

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

// adviseOnSiblings points out what every adopted pool has, and a new one lacks.
func (r *root) adviseOnSiblings() {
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
