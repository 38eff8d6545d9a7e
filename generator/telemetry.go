package generator

import (
	"slices"
	"strings"

	"github.com/gkeform/gkeform/internal/tf"
)

// telemetry writes nothing unless asked: the provider sends a block with no
// components as an empty list, which turns collection off.
func (r *root) telemetry() tf.Item {
	m := r.Monitoring
	return tf.Group(
		tf.If(len(r.Logging.Components) > 0, tf.Block("logging_config",
			components(r.Logging.Components, "workloads apiserver controller_manager scheduler kcp_connection kcp_sshd kcp_hpa"))),
		tf.If(len(m.Components) > 0 || !m.ManagedPrometheus, tf.Block("monitoring_config",
			components(m.Components, "apiserver scheduler controller_manager daemonset deployment statefulset jobset storage hpa pod cadvisor kubelet dcgm"),
			enabled("managed_prometheus", m.ManagedPrometheus))),
	)
}

// components lists the chosen ones in a fixed order, which follows recorded answers where there are any.
func components(chosen []string, order string) tf.Item {
	list := tf.Strings("SYSTEM_COMPONENTS")
	for name := range strings.FieldsSeq(order) {
		if slices.Contains(chosen, name) {
			list = append(list, tf.String(strings.ToUpper(name)))
		}
	}
	return tf.Expr("enable_components", list).Avoids("components-invalid", "GKE demands SYSTEM_COMPONENTS")
}
