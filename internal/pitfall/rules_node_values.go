package pitfall

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gkeform/gkeform/internal/diag"
)

func nodeValueRules() []rule {
	return []rule{
		{"validate-skips-node-config", validateSkipsNodeConfig},
		{"kubelet-cfs-quota-off", kubeletCFSQuotaOff},
		{"kubelet-value-out-of-range", kubeletValueOutOfRange},
	}
}

// nodeChoice is an argument of node_config and the values that the provider allows for it.
type nodeChoice struct {
	path    string
	allowed []string
}

func nodeChoices() []nodeChoice {
	const hugepage = "TRANSPARENT_HUGEPAGE_"
	of := func(path, prefix, names string) nodeChoice {
		choice := nodeChoice{path: path}
		for name := range strings.SplitSeq(names, ",") {
			choice.allowed = append(choice.allowed, prefix+name)
		}
		return choice
	}
	// A trailing comma allows the empty string.
	return []nodeChoice{
		of("taint.effect", "", "NO_SCHEDULE,PREFER_NO_SCHEDULE,NO_EXECUTE"),
		of("workload_metadata_config.mode", "", "GKE_METADATA,GCE_METADATA,MODE_UNSPECIFIED"),
		of("logging_variant", "", "DEFAULT,MAX_THROUGHPUT"),
		of("local_ssd_encryption_mode", "", "STANDARD_ENCRYPTION,EPHEMERAL_KEY_ENCRYPTION"),
		of("guest_accelerator.gpu_driver_installation_config.gpu_driver_version", "", "DEFAULT,LATEST,INSTALLATION_DISABLED,GPU_DRIVER_VERSION_UNSPECIFIED"),
		of("reservation_affinity.consume_reservation_type", "", "NO_RESERVATION,ANY_RESERVATION,SPECIFIC_RESERVATION,UNSPECIFIED"),
		of("sandbox_config.type", "", "GVISOR"),
		of("kubelet_config.insecure_kubelet_readonly_port_enabled", "", "TRUE,FALSE"),
		of("kubelet_config.cpu_manager_policy", "", "static,none,"),
		of("kubelet_config.memory_manager.policy", "", "Static,None,"),
		of("kubelet_config.topology_manager.policy", "", "none,restricted,single-numa-node,best-effort,"),
		of("kubelet_config.topology_manager.scope", "", "container,pod,"),
		of("linux_node_config.cgroup_mode", "CGROUP_MODE_", "V1,V2,UNSPECIFIED"),
		of("linux_node_config.node_kernel_module_loading.policy", "", "ENFORCE_SIGNED_MODULES,DO_NOT_ENFORCE_SIGNED_MODULES,POLICY_UNSPECIFIED"),
		of("linux_node_config.transparent_hugepage_enabled", hugepage+"ENABLED_", "ALWAYS,MADVISE,NEVER,UNSPECIFIED"),
		of("linux_node_config.transparent_hugepage_defrag", hugepage+"DEFRAG_", "ALWAYS,DEFER,DEFER_WITH_MADVISE,MADVISE,NEVER,UNSPECIFIED"),
		of("windows_node_config.osversion", "OS_VERSION_", "LTSC2019,LTSC2022,UNSPECIFIED"),
		of("advanced_machine_features.performance_monitoring_unit", "", "ARCHITECTURAL,STANDARD,ENHANCED,"),
		of("sole_tenant_config.node_affinity.operator", "", "IN,NOT_IN"),
		of("host_maintenance_policy.maintenance_interval", "", "AS_NEEDED,PERIODIC,MAINTENANCE_INTERVAL_UNSPECIFIED"),
		of("confidential_nodes.confidential_instance_type", "", "SEV,SEV_SNP,TDX"),
	}
}

// respelling returns the allowed value that differs from written only in case and underscores, or "".
func (n nodeChoice) respelling(written string) string {
	for _, allowed := range n.allowed {
		if strings.EqualFold(strings.ReplaceAll(allowed, "_", ""), strings.ReplaceAll(written, "_", "")) {
			return allowed
		}
	}
	return ""
}

// nodeValuesAt follows a dotted path through every instance of the blocks on the way.
func nodeValuesAt(block value, path string) []value {
	step, rest, nested := strings.Cut(path, ".")
	if !nested {
		return []value{block.Get(step)}
	}
	var out []value
	for _, instance := range block.Get(step).Items() {
		out = append(out, nodeValuesAt(instance, rest)...)
	}
	return out
}

func validateSkipsNodeConfig(c *scan) {
	choices := nodeChoices()
	for _, node := range c.nodeBlocks() {
		for _, choice := range choices {
			for _, v := range nodeValuesAt(node.value, choice.path) {
				wrong := v.Match(func(s string) bool { return !slices.Contains(choice.allowed, s) })
				if wrong.No() {
					continue
				}
				message := fmt.Sprintf("the provider does not allow %q for %s, so the plan fails even if validate passes", v.Text(), choice.path)
				if meant := choice.respelling(v.Text()); meant != "" {
					c.report(wrong, v, message, "write "+strconv.Quote(meant), setTo(v, strconv.Quote(meant)))
					continue
				}
				c.report(wrong, v, message, "write "+diag.Or(slices.DeleteFunc(slices.Clone(choice.allowed), func(s string) bool { return s == "" })))
			}
		}
		for _, limit := range []struct {
			path  string
			least float64
		}{
			{"disk_size_gb", 10}, {"boot_disk.size_gb", 10}, {"local_ssd_count", 0},
			{"local_nvme_ssd_block_config.local_ssd_count", 0},
			{"ephemeral_storage_local_ssd_config.local_ssd_count", 0},
			{"ephemeral_storage_local_ssd_config.data_cache_count", 0},
		} {
			v := node.Get(limit.path)
			c.report(v.MatchNum(func(n float64) bool { return n < limit.least }), v,
				fmt.Sprintf("%s = %s is below the provider's minimum, so the plan fails even if validate passes", limit.path, v.Text()),
				fmt.Sprintf("write %g or more, or leave it out", limit.least))
		}
	}
}

// No edit is offered: it would re-create the nodes and start throttling their containers.
func kubeletCFSQuotaOff(c *scan) {
	for _, node := range c.nodeBlocks() {
		kubelet := node.Get("kubelet_config")
		c.report(all(not(node.temporary), kubelet.Exists(), kubelet.Get("cpu_cfs_quota").Absent()), kubelet,
			"kubelet_config has no cpu_cfs_quota, so the provider sends false and CPU limits are not enforced",
			"add cpu_cfs_quota = true")
	}
}

// logSizeOutOfRange judges a size in Ki, Mi or Gi, and no other form.
func logSizeOutOfRange(size string) bool {
	for i, unit := range []string{"Ki", "Mi", "Gi"} {
		if number, ok := strings.CutSuffix(size, unit); ok {
			n, err := strconv.ParseFloat(number, 64)
			kibibytes := n * float64(int(1)<<(10*i))
			return err == nil && (kibibytes < 10<<10 || kibibytes > 500<<10)
		}
	}
	return false
}

func kubeletValueOutOfRange(c *scan) {
	for _, node := range c.nodeBlocks() {
		kubelet := node.Get("kubelet_config")
		if kubelet.Exists().No() {
			continue
		}
		judge := func(name, allowed string, outside func(string) bool) {
			v := kubelet.Get(name)
			c.report(v.Match(outside), v,
				fmt.Sprintf("%s = %s is outside the range that GKE allows, so the pool is refused or its nodes do not work", name, v.Text()),
				"write a value from "+allowed+", or leave it out")
		}
		// The provider does not send a zero.
		between := func(name string, least, most int) {
			judge(name, fmt.Sprintf("%d to %d", least, most), func(s string) bool {
				n, err := strconv.Atoi(s)
				return err == nil && n != 0 && (n < least || n > most)
			})
		}
		judge("cpu_cfs_quota_period", "1ms to 1s", func(s string) bool {
			period, err := time.ParseDuration(s)
			return err == nil && (period < time.Millisecond || period > time.Second)
		})
		judge("container_log_max_size", "10Mi to 500Mi", logSizeOutOfRange)
		between("pod_pids_limit", 1024, 4194303)
		between("container_log_max_files", 2, 10)
		between("image_gc_low_threshold_percent", 10, 85)
		between("image_gc_high_threshold_percent", 10, 85)
	}
}
