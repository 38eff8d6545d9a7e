package provider

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gkeform/gkeform/internal/diag"
)

// The tables here come from the Persistent Disk CSI driver's compatibility map,
// Cluster Toolkit's GPU and disk definitions, and rejections quoted in public
// reports. They list what is known to fail: a family they lack is never refused.

// DefaultMachine is what GKE uses when a pool names no machine type.
const DefaultMachine = "e2-medium"

// DiskTypes are the boot disk types that the tables cover.
var DiskTypes = []string{"pd-standard", "pd-balanced", "pd-ssd", "hyperdisk-balanced"}

// Family returns the family of a machine type: n2 for n2-standard-4.
func Family(machine string) string {
	family, _, _ := strings.Cut(machine, "-")
	if family == "custom" {
		return "n1"
	}
	return family
}

func bootDisks(family string) []string {
	switch family {
	case "e2", "n1", "n2", "n2d", "t2d", "t2a", "c2", "c2d", "g2":
		return DiskTypes[:3]
	case "c3", "c3d", "z3", "a3":
		return DiskTypes[1:]
	case "h3":
		return []string{"pd-balanced", "hyperdisk-balanced"}
	case "n4", "c4a", "c4", "c4d", "n4a", "n4d", "m4", "x4", "h4d", "a4", "a4x", "g4", "ct6e", "tpu7x":
		return DiskTypes[3:]
	}
	return DiskTypes
}

// Mismatch says why GKE refuses a combination and what to use instead.
type Mismatch struct{ Cause, Fix string }

// DiskMismatch returns nil unless the machine type is known to refuse the boot disk type.
func DiskMismatch(machine, disk string) *Mismatch {
	allowed := bootDisks(Family(machine))
	if !slices.Contains(DiskTypes, disk) || slices.Contains(allowed, disk) {
		return nil
	}
	return &Mismatch{fmt.Sprintf("%s cannot boot from %s", machine, disk), "use " + diag.Or(allowed) + ", or leave the disk type to GKE"}
}

// GPU is a number of accelerators of one type.
type GPU struct {
	Type  string
	Count int
}

// BuiltInGPU returns the GPUs that are part of a machine type. The count is 0
// for a shape that the tables lack.
func BuiltInGPU(machine string) (GPU, bool) {
	at := strings.LastIndexByte(strings.TrimSuffix(machine, "-metal"), '-')
	if at < 0 {
		return GPU{}, false
	}
	size := strings.TrimSuffix(machine[at+1:], "-metal")
	named, _ := strconv.Atoi(strings.TrimSuffix(size, "g"))
	switch machine[:at] {
	case "g2-standard":
		return GPU{"nvidia-l4", map[int]int{4: 1, 8: 1, 12: 1, 16: 1, 32: 1, 24: 2, 48: 4, 96: 8}[named]}, true
	case "g4-standard":
		return GPU{"nvidia-rtx-pro-6000", map[int]int{6: 1, 12: 1, 24: 1, 48: 1, 96: 2, 192: 4, 384: 8}[named]}, true
	}
	gpu, ok := map[string]string{
		"a2-highgpu": "nvidia-tesla-a100", "a2-megagpu": "nvidia-tesla-a100", "a2-ultragpu": "nvidia-a100-80gb",
		"a3-highgpu": "nvidia-h100-80gb", "a3-megagpu": "nvidia-h100-mega-80gb", "a3-ultragpu": "nvidia-h200-141gb",
		"a4-highgpu": "nvidia-b200", "a4x-highgpu": "nvidia-gb200", "a4x-maxgpu": "nvidia-gb300",
	}[machine[:at]]
	return GPU{gpu, named}, ok
}

// machineFor returns the smallest machine type that takes a GPU type, or "".
func machineFor(gpu string) string {
	switch gpu {
	case "nvidia-tesla-t4", "nvidia-tesla-p4", "nvidia-tesla-p100", "nvidia-tesla-v100":
		return "n1-standard-4"
	}
	for _, machine := range []string{
		"g2-standard-4", "g4-standard-48", "a2-highgpu-1g", "a2-ultragpu-1g", "a3-highgpu-1g",
		"a3-megagpu-8g", "a3-ultragpu-8g", "a4-highgpu-8g", "a4x-highgpu-4g", "a4x-maxgpu-4g-metal",
	} {
		if builtIn, _ := BuiltInGPU(machine); builtIn.Type == gpu {
			return machine
		}
	}
	return ""
}

// GPUMismatch returns nil unless the machine type is known to refuse the GPUs.
// A count of 0 is not judged.
func GPUMismatch(machine string, gpu GPU) *Mismatch {
	kind := strings.TrimSuffix(gpu.Type, "-vws")
	if kind == "nvidia-tesla-k80" {
		return &Mismatch{"nvidia-tesla-k80 is retired", "use nvidia-tesla-t4 on n1, or nvidia-l4 on g2"}
	}
	home := machineFor(kind)
	fix := "use n1 for T4 and P4, g2 for L4, a2 for A100, or a3 for H100"
	if home != "" {
		fix = fmt.Sprintf("use a machine type such as %s for %s", home, gpu.Type)
	}
	builtIn, fixed := BuiltInGPU(machine)
	switch family := Family(machine); {
	case fixed && builtIn.Type != kind:
		return &Mismatch{fmt.Sprintf("%s comes with %s, not %s", machine, builtIn.Type, gpu.Type), fix}
	case fixed && builtIn.Count > 0 && gpu.Count > 0 && gpu.Count != builtIn.Count:
		return &Mismatch{
			fmt.Sprintf("%s comes with %s, not %d", machine, diag.Count(builtIn.Count, "GPU"), gpu.Count),
			fmt.Sprintf("set the count to %d, or choose another size of machine", builtIn.Count),
		}
	case family == "n1" && home != "" && Family(home) != "n1",
		slices.Contains(strings.Fields("e2 f1 g1 n2 n2d n4 n4a n4d t2a t2d c2 c2d c3 c3d c4 c4a c4d h3 h4d m1 m2 m3 m4 x4 z3"), family):
		return &Mismatch{fmt.Sprintf("%s cannot be attached to %s", gpu.Type, machine), fix}
	}
	return nil
}

// BundledSSDs reports whether local SSDs are part of a machine type, and how
// many. The count is 0 where the tables lack it.
func BundledSSDs(machine string) (int, bool) {
	switch machine {
	case "a3-highgpu-8g", "a3-megagpu-8g":
		return 16, true
	case "a3-ultragpu-8g", "a4-highgpu-8g":
		return 32, true
	case "c3-standard-8-lssd":
		return 2, true
	}
	return 0, strings.Contains(machine, "lssd") || strings.HasPrefix(machine, "a2-ultragpu-") ||
		slices.Contains([]string{"a3", "a4", "a4x"}, Family(machine))
}
