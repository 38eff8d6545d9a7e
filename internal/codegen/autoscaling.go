package codegen

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/gkeform/gkeform/internal/terraform/tf"
)

// This file holds the settings of nodes that GKE creates itself.

func (r *root) provisionedDefaults(more ...tf.Item) tf.Item {
	return tf.Block("auto_provisioning_defaults", identity(r.Nodes.ServiceAccount), r.bootDiskKey(), tf.Group(more...))
}

func (r *root) provisionedConfig() tf.Item {
	return tf.Block("node_pool_auto_config",
		tf.Block("network_tags", tf.Expr("tags", r.listOf("nodes.tags", r.Nodes.Tags))),
		tf.Block("node_kubelet_config", closedKubeletPort()),
	)
}

func (r *root) autopilotNodes() tf.Item {
	return tf.Group(
		tf.Block("cluster_autoscaling", r.provisionedDefaults()).
			Avoids("autopilot-node-config-service-account", "Autopilot takes the node account from here alone"),
		r.provisionedConfig(),
	)
}

func (r *root) standardAutoscaling() tf.Item {
	limits := r.Autoscaling.AutoProvisioning
	head := tf.Group(
		tf.Attr("enabled", limits != nil).Note("Node auto-provisioning; each pool autoscales by its own settings"),
		tf.Attr("autoscaling_profile", strings.ToUpper(cmp.Or(r.Autoscaling.Profile, "balanced"))),
	)
	if limits == nil {
		return tf.Block("cluster_autoscaling", head).Aside(r.Autoscaling.Profile == "")
	}
	limit := func(kind string, most int) tf.Item {
		return tf.Block("resource_limits", tf.Attr("resource_type", kind), tf.Attr("maximum", most))
	}
	items := []tf.Item{head, limit("cpu", limits.MaxCPU), limit("memory", limits.MaxMemoryGB)}
	for _, gpu := range slices.Sorted(maps.Keys(limits.MaxGPUs)) {
		items = append(items, limit(gpu, limits.MaxGPUs[gpu]))
	}
	items = append(items, r.provisionedDefaults(shielded(tf.Of(true)), management(true, true)).
		Avoids("nap-default-service-account", "Pools that GKE creates inherit nothing from yours"))
	return tf.Group(tf.Block("cluster_autoscaling", items...), r.provisionedConfig())
}
