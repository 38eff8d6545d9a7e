package generator

import (
	"maps"
	"slices"
	"strings"

	"github.com/gkeform/gkeform/internal/provider"
	"github.com/gkeform/gkeform/internal/tf"
	"github.com/gkeform/gkeform/profiles"
)

func (r *root) pools() tf.Item {
	names := slices.Sorted(maps.Keys(r.Pools))
	// The pool that GPU and Windows pools wait for: an ordinary one, or failing that any Linux one.
	first := slices.IndexFunc(names, func(name string) bool { return r.Pools[name].Ordinary() })
	if first < 0 {
		first = slices.IndexFunc(names, func(name string) bool { return !r.Pools[name].Windows() })
	}
	items := make([]tf.Item, len(names))
	for i, name := range names {
		var after tf.Item
		if !r.Pools[name].Ordinary() && i != first {
			after = tf.Expr("depends_on", tf.List{poolRef(names[first])}).
				Avoids("special-pool-created-first", "GKE treats GPU and Windows pools correctly only once another pool exists")
		}
		items[i] = r.withExtra(r.pool(name, after), provider.NodePool, "pools."+name+".extra", r.Pools[name].Extra)
	}
	return tf.Group(items...)
}

func (r *root) pool(name string, after tf.Item) tf.Item {
	pool := r.Pools[name]
	zones, zoneCount := r.ZonesOf(pool)
	return tf.Resource(poolRef(name),
		tf.Attr("name", name),
		tf.Attr("project", r.Project),
		tf.Attr("location", r.Location),
		tf.Expr("cluster", clusterRef.Get("name")),
		tf.Some("node_locations", tf.Strings(zones...)),
		tf.Opt("max_pods_per_node", pool.MaxPods),
		size(pool.Size, zoneCount),
		tf.Block("management", tf.Attr("auto_repair", true), tf.Attr("auto_upgrade", true)),
		tf.Block("network_config", tf.Attr("enable_private_nodes", r.Network.PrivateNodes)).
			Avoids("pool-network-config-public-nodes", "A pool keeps its own setting, whatever the cluster's becomes"),
		nodeConfig(name, pool),
		poolLifecycle(pool),
		after,
	)
}

func size(s profiles.Size, zones int) tf.Item {
	if s.Fixed != nil {
		return tf.Attr("node_count", s.PerZone(zones)).Avoids("regional-count-per-zone", "In each zone")
	}
	return tf.Group(
		tf.Attr("initial_node_count", s.PerZone(zones)).Avoids("pool-starts-empty", "In each zone; the autoscaler does not fill a pool up to its minimum"),
		tf.Block("autoscaling", tf.Attr("total_min_node_count", s.Min), tf.Attr("total_max_node_count", s.Max)),
	)
}

func nodeConfig(name string, pool profiles.Pool) tf.Item {
	labels := map[string]string{"node-pool": name}
	maps.Copy(labels, pool.Labels)
	var taints []tf.Item
	for _, taint := range pool.Taints {
		key, value, effect := taint.Parts()
		taints = append(taints, tf.Block("taint", tf.Attr("key", key), tf.Attr("value", value), tf.Attr("effect", effect)))
	}
	ssds, _ := provider.BundledSSDs(pool.Machine)
	return tf.Block("node_config",
		tf.Attr("machine_type", pool.Machine),
		tf.Attr("image_type", strings.ToUpper(pool.Image)),
		tf.Opt("disk_size_gb", pool.DiskGB),
		tf.Text("disk_type", pool.DiskType),
		tf.Flag("spot", pool.Spot),
		identity(pool.ServiceAccount),
		tf.Expr("labels", tf.StringMap(labels)).Note("Never empty, because the provider cannot remove a pool's last label"),
		tf.Expr("metadata", tf.Map{"disable-legacy-endpoints": tf.String("true")}).
			Avoids("metadata-without-legacy-endpoints", "GKE adds this key, and any other without it would replace the pool"),
		tf.Group(taints...),
		accelerator(pool.GPU),
		tf.If(ssds > 0, tf.Block("ephemeral_storage_local_ssd_config", tf.Attr("local_ssd_count", ssds)).
			Avoids("bundled-local-ssd-undeclared", "Built into the machine type")),
		shielded(),
		gkeMetadata(),
		tf.Block("kubelet_config", closedKubeletPort()),
	)
}

func accelerator(gpu *profiles.GPU) tf.Item {
	if gpu == nil {
		return nil
	}
	driver := strings.ToUpper(gpu.Driver)
	if gpu.Driver == "none" {
		driver = "INSTALLATION_DISABLED"
	}
	return tf.Block("guest_accelerator",
		tf.Attr("type", gpu.Type),
		tf.Attr("count", gpu.Count),
		tf.Block("gpu_driver_installation_config", tf.Attr("gpu_driver_version", driver)),
	)
}

func poolLifecycle(pool profiles.Pool) tf.Item {
	var ignored []tf.Ref
	var pitfalls []string
	if pool.Size.Fixed == nil {
		ignored, pitfalls = append(ignored, "initial_node_count"), append(pitfalls, "initial-node-count-not-ignored")
	}
	if count, bundled := provider.BundledSSDs(pool.Machine); bundled && count == 0 {
		ignored, pitfalls = append(ignored, "node_config.0.ephemeral_storage_local_ssd_config"), append(pitfalls, "bundled-local-ssd-undeclared")
	}
	return tf.Block("lifecycle",
		tf.Some("ignore_changes", tf.ListOf(ignored)).Avoids(strings.Join(pitfalls, ", "), "GKE changes this, which would replace the pool"),
		tf.Expr("replace_triggered_by", tf.List{clusterRef.Get("id")}).Avoids("pool-cluster-by-name", "A replaced cluster keeps its name but loses its pools"),
	)
}
