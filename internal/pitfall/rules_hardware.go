package pitfall

import (
	"fmt"

	"github.com/gkeform/gkeform/internal/diag"
	"github.com/gkeform/gkeform/internal/provider"
	"github.com/gkeform/gkeform/internal/tfconfig"
)

func hardwareRules() []rule {
	return []rule{
		{"spot-and-preemptible", spotAndPreemptible},
		{"gpu-machine-mismatch", gpuMachineMismatch},
		{"disk-type-machine-mismatch", diskTypeMachineMismatch},
		{"bundled-local-ssd-undeclared", bundledLocalSSDUndeclared},
	}
}

func spotAndPreemptible(c *scan) {
	for _, node := range c.nodeBlocks() {
		preemptible := node.Get("preemptible")
		c.report(all(node.Get("spot").IsTrue(), preemptible.IsTrue()), preemptible,
			"spot and preemptible are both true, but a node can only be one of them, and GKE may refuse the pool",
			"keep only spot = true, which replaces an existing "+replacedWithNodes(preemptible), remove(preemptible), replacing())
	}
}

// reportMismatch reports what the machine tables found. Without a mismatch, it counts the inputs that were unknown.
func (c *scan) reportMismatch(applies truth, at value, mismatch *provider.Mismatch, inputs ...value) {
	known := tfconfig.Every(inputs, func(v value) truth { return v.Match(func(string) bool { return true }) })
	if mismatch == nil {
		c.report(all(applies, known, not(known)), at, "", "")
		return
	}
	c.report(all(applies, known), at, mismatch.Cause+", so no node can be created", mismatch.Fix)
}

func gpuMachineMismatch(c *scan) {
	for _, node := range c.nodeBlocks() {
		machine := node.Get("machine_type").Or(provider.DefaultMachine)
		for _, gpu := range node.Get("guest_accelerator").Items() {
			model, count := gpu.Get("type"), gpu.Get("count")
			n, _ := count.Int()
			wanted := provider.GPU{Type: model.Text(), Count: n}
			// A retired model fails on any machine, known or not.
			if retired := provider.GPUMismatch("", wanted); retired != nil {
				c.reportMismatch(count.Positive(), gpu, retired, model)
				continue
			}
			c.reportMismatch(all(count.Positive(), model.Set()), gpu, provider.GPUMismatch(machine.Text(), wanted), machine, model)
		}
	}
}

func diskTypeMachineMismatch(c *scan) {
	for _, node := range c.nodeBlocks() {
		machine := node.Get("machine_type").Or(provider.DefaultMachine)
		disk := node.Get("boot_disk.disk_type").Else(node.Get("disk_type"))
		c.reportMismatch(disk.Set(), disk, provider.DiskMismatch(machine.Text(), disk.Text()), machine, disk)
	}
}

func bundledLocalSSDUndeclared(c *scan) {
	for _, node := range c.nodeBlocks() {
		machine := node.Get("machine_type")
		bundled := machine.Match(func(name string) bool {
			_, has := provider.BundledSSDs(name)
			return has
		})
		undeclared := tfconfig.Every([]string{"ephemeral_storage_local_ssd_config", "local_nvme_ssd_block_config", "ephemeral_storage_config"},
			func(name string) truth {
				block := node.Get(name)
				return all(block.Absent(), when(!block.Ignored()))
			})
		fix := "declare ephemeral_storage_local_ssd_config with the machine type's local_ssd_count, or add that block to ignore_changes"
		if count, _ := provider.BundledSSDs(machine.Text()); count > 0 {
			fix = fmt.Sprintf("add ephemeral_storage_local_ssd_config { local_ssd_count = %d }", count)
		}
		level := diag.Warning
		if machine.Is("a3-highgpu-8g").Yes() { // the one type for which the replacement is on record
			level = diag.Error
		}
		c.report(all(not(node.temporary), bundled, undeclared), machine,
			fmt.Sprintf("%s comes with local SSDs that are not declared, so the next plan replaces the %s to remove them", machine.Text(), replacedWithNodes(machine)),
			fix, severity(level))
	}
}
